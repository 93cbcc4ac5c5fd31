import { WinnowError } from '../../shared/errors.ts';
import type { HostEvent } from '../../shared/hosts/host.ts';
import { SyncInput } from '../../shared/store/ports.ts';
import { rethrowLasting } from '../hosts/host-faults.ts';
import { mirrorVerdicts } from '../hosts/merge-group.ts';
import { obeyComment } from '../hosts/obey-comment.ts';
import { openPull } from '../hosts/served-pull.ts';
import { syncPull } from '../hosts/sync-pull.ts';
import type { WorkflowServices } from '../services.ts';

/** Acts on a delivery. The outcome is only for the execution's history. */
export async function sync(services: WorkflowServices, input: unknown): Promise<{ outcome: string }> {
  try {
    return { outcome: await act(services, SyncInput.parse(input).hostEvent) };
  } catch (error) {
    // An app can be installed on more repositories than the deployment serves.
    if (error instanceof WinnowError && error.code === 'address_not_allowed') return { outcome: error.message };
    return rethrowLasting(error);
  }
}

async function act(services: WorkflowServices, event: HostEvent): Promise<string> {
  const served = await openPull(services, event.repo, event.number);
  switch (event.kind) {
    case 'pull':
      return syncPull(served);
    case 'command':
      return obeyComment(served, event);
    case 'merge_group':
      return mirrorVerdicts(served, event.commit);
  }
}
