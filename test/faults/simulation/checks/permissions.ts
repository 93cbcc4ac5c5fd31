// Recovery takes paths that no other test runs under IAM, so each storage call is held against its function's policy.
import { FUNCTION_SPECS } from '../../../../infra/function-specs.ts';
import type { World } from '../world.ts';

const BUCKET_RIGHTS = { get: 'read', has: 'read', put: 'write', delete: 'delete' };

const matches = (key: string) => (pattern: string) =>
  pattern.endsWith('*') ? key.startsWith(pattern.slice(0, -1)) : key === pattern;

/** @param store `table`, `blobs` or the name of an index. */
export function checkPermitted(world: World, store: string, operation: string, key: string): void {
  const { role } = world.scheduler.current;
  const { table, indexes, bucket } = FUNCTION_SPECS[role];
  const granted =
    store === 'blobs'
      ? bucket?.[BUCKET_RIGHTS[operation]]?.map((folder) => `${folder}/*`)
      : store === 'table'
        ? table[operation]
        : indexes?.[store];
  if (granted === 'any' || granted?.some(matches(key))) return;
  world.demand(false, 'permitted', `On AWS ${role} may not ${operation} ${key} in ${store}`);
}
