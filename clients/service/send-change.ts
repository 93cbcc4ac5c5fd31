import type * as z from 'zod';
import { SendDiffRequest } from '../../shared/contracts/api/diffs.ts';
import { DEFAULT_PORT, readServerUrl } from '../../shared/contracts/api/server-settings.ts';
import { clip } from '../../shared/core/base/text.ts';
import type { SentDiffSummary } from '../../shared/core/review/sent-diff.ts';
import { maskText } from '../../shared/core/secrets/mask.ts';
import { lastSubject } from '../../shared/edges/checkout/change-to-send.ts';
import type { Change } from '../../shared/edges/checkout/collect-change.ts';
import { withClient } from './connect.ts';

export const Envelope = SendDiffRequest.pick({ to: true, subject: true, sender: true, base: true });

export interface Sent {
  diff: SentDiffSummary;
  link: string;
  /** The link then works only while `winnow serve` runs. */
  isLinkLocal: boolean;
}

const LONGEST_SUBJECT = 120;

export async function sendChange(change: Change, envelope: z.input<typeof Envelope>): Promise<Sent> {
  const server = readServerUrl(process.env);
  const diff = await withClient(async (client) =>
    client.sendDiff({
      ...envelope,
      subject: envelope.subject ?? (await commitSubject(change)),
      repo: change.repo,
      branch: change.branch ?? undefined,
      base: change.headCommit ? (envelope.base ?? change.baseCommit?.slice(0, 8)) : undefined,
      source: { kind: 'upload', patch: await client.upload(change.repo, change.patch) },
    }),
  );
  return { diff, link: `${server ?? `http://127.0.0.1:${DEFAULT_PORT}`}/diffs/${diff.id}`, isLinkLocal: !server };
}

export function describeNothingToSend({ label }: Change): string {
  return `Nothing to send: there are no uncommitted changes, and none in ${label}.`;
}

async function commitSubject(change: Change): Promise<string | undefined> {
  const subject = await lastSubject(change);
  // Masked first, since a secret that has been cut short is no longer recognised.
  return subject && clip(await maskText('', subject), LONGEST_SUBJECT);
}
