import type { WinnowClient } from '../../shared/api/client.ts';
import type { ResubmitRequest, Source, UploadSource } from '../../shared/api/requests.ts';
import type { Change } from '../checkout/collect-change.ts';
import { EXIT } from './exit-status.ts';
import type { Format } from './flags.ts';
import { readPatch } from './read-input.ts';
import { reporterFor } from './reporter.ts';
import { printResult } from './streams.ts';

export const PATCHES_WITHOUT_A_REPOSITORY = 'local/patches';

/** A change from a checkout, or a bare patch, which has only the required fields. */
export type LocalChange = Pick<Change, 'repo' | 'patch' | 'label'> & Partial<Change>;

export async function patchChange(file: string, repo: string): Promise<LocalChange> {
  return { repo, patch: await readPatch(file), label: file === '-' ? 'the patch on standard input' : file };
}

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
  const { archiveCheckout } = await import('./archive-checkout.ts');
  return { id: await client.upload(repo, await archiveCheckout(snapshot, patch)), format: 'archive' };
}

export function reportEmpty({ label, hint }: LocalChange, format: Format): number {
  const message = [`Nothing to review in ${label}.`, hint].filter(Boolean).join(' ');
  printResult(reporterFor(format).notice(message, { empty: true, message }));
  return EXIT.ok;
}
