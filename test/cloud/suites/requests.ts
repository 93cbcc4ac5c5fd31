import { MAX_PACK_FILES } from '../../../shared/pipeline/triage/pieces/pack.ts';
import { patchAdding } from '../../support/patches.ts';

let repositories = 0;

/** A repository that no other test uses, so that nothing comes from the cache. */
export const freshRepo = () => `example.com/acme/shop-${++repositories}`;

export const sourceAdding = (files) => ({ kind: 'patch', patch: patchAdding(files) });

export const requestAdding = (files, fields = {}) => ({
  repo: freshRepo(),
  branch: 'feature',
  source: sourceAdding(files),
  ...fields,
});

/** Critical files, each of which gets a unit of its own. */
export const filesForUnits = (count) =>
  Object.fromEntries(
    Array.from({ length: (count - 1) * MAX_PACK_FILES + 1 }, (_, index) => [`auth/f${index}.ts`, `check(${index});`]),
  );
