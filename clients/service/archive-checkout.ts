import { parsePatch } from '../../shared/core/diff/parse-patch.ts';
import { buildArchive } from '../../shared/core/snapshot/archive-builder.ts';
import { openCheckoutSnapshot } from '../../shared/edges/checkout/checkout-snapshot.ts';

/** A server cannot read this machine's repository, so it is sent a copy of what reviewers may read. */
export async function archiveCheckout(descriptor: Uint8Array, patch: Uint8Array): Promise<Uint8Array> {
  const changed = (await parsePatch(patch)).map(({ path, oldPath }) => ({ path, oldPath }));
  return buildArchive(openCheckoutSnapshot(descriptor), changed);
}
