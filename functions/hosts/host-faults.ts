import { HostError } from '../../shared/contracts/ports/host.ts';
import { WinnowError } from '../../shared/core/base/errors.ts';

/** Makes a WinnowError of what another attempt would only repeat, since the workflow retries all else. */
export function rethrowLasting(error: unknown): never {
  if (error instanceof HostError && error.kind !== 'transient')
    throw new WinnowError(`host_${error.kind}`, error.message);
  throw error;
}
