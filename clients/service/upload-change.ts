import type { ResubmitRequest, Source } from '../../shared/contracts/api/requests.ts';
import { parsePatch } from '../../shared/core/diff/parse-patch.ts';
import type { UploadSource } from '../../shared/core/review/submission.ts';
import { buildArchive } from '../../shared/core/snapshot/archive-builder.ts';
import { openCheckoutSnapshot } from '../../shared/edges/checkout/checkout-snapshot.ts';
import type { Change } from '../../shared/edges/checkout/collect-change.ts';
import type { WinnowClient } from '../../shared/edges/client/client.ts';

/** A change from a checkout, or a bare patch, which has only the required fields. */
export type LocalChange = Pick<Change, 'repo' | 'patch' | 'label'> & Partial<Change>;

/** Stores the change, and returns the fields of a request that describe it. */
export async function uploadChange(
  client: WinnowClient,
  change: LocalChange,
): Promise<ResubmitRequest & { source: Source }> {
  const { repo, baseCommit, headCommit, origin } = change;
  const patch = await client.upload(repo, change.patch);
  const snapshot = await uploadSnapshot(client, change);
  return {
    source: { kind: 'upload', patch, snapshot },
    baseCommit: baseCommit ?? undefined,
    headCommit: headCommit ?? undefined,
    origin,
  };
}

async function uploadSnapshot(
  client: WinnowClient,
  { repo, patch, snapshot }: LocalChange,
): Promise<UploadSource['snapshot']> {
  if (!snapshot) return undefined;
  if (!client.isRemote) return { id: await client.upload(repo, snapshot), format: 'checkout' };
  return { id: await client.upload(repo, await archiveCheckout(snapshot, patch)), format: 'archive' };
}

export function describeEmpty({ label, hint }: LocalChange): string {
  return [`Nothing to review in ${label}.`, hint].filter(Boolean).join(' ');
}

/** A server cannot read this machine's repository, so it is sent a copy of what reviewers may read. */
export async function archiveCheckout(descriptor: Uint8Array, patch: Uint8Array): Promise<Uint8Array> {
  const changed = (await parsePatch(patch)).map(({ path, oldPath }) => ({ path, oldPath }));
  return buildArchive(openCheckoutSnapshot(descriptor), changed);
}
