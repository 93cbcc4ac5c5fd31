import { QueryClient } from '@tanstack/react-query';
import type { ErrorCode } from '../../../shared/core/base/error-codes.ts';
import { WinnowError } from '../../../shared/core/base/errors.ts';
import { WinnowClient } from '../../../shared/edges/client/client.ts';
import { dropRefusedKey } from './key-store.ts';

const PASSING_FAULTS: ErrorCode[] = ['unreachable', 'unavailable', 'busy', 'storage_busy'];
const RETRIES = 2;

/** A client and a cache for one key, so that nothing read with one key is shown to the next. */
export function connect(key: string): { client: WinnowClient; cache: QueryClient } {
  const client = new WinnowClient({
    baseUrl: location.origin,
    token: key,
    fetch: async (request) => {
      const response = await fetch(request);
      if (response.status === 401) dropRefusedKey(key);
      return response;
    },
  });
  const retry = (failures: number, error: Error): boolean =>
    failures < RETRIES && error instanceof WinnowError && PASSING_FAULTS.includes(error.code);
  // A server on this machine answers even when the browser is offline.
  const networkMode = 'always';
  const cache = new QueryClient({ defaultOptions: { queries: { retry, networkMode }, mutations: { networkMode } } });
  return { client, cache };
}
