import { resolve } from 'node:path';
import { SendDiffRequest } from '../../../shared/api/diffs.ts';
import { readServerUrl } from '../../../shared/api/server-settings.ts';
import { clip, count } from '../../../shared/report/wording.ts';
import { maskText } from '../../../shared/secrets/mask.ts';
import { changeToSend, lastSubject } from '../../checkout/change-to-send.ts';
import type { Change } from '../../checkout/collect-change.ts';
import { withClient } from '../connect.ts';
import { EXIT } from '../exit-status.ts';
import { DEFAULT_PORT, type GlobalFlags } from '../flags.ts';
import { reporterFor } from '../reporter.ts';
import { checkFlags } from '../review-options.ts';
import { printRemark, printResult } from '../streams.ts';

interface SendDiffFlags extends GlobalFlags {
  to?: string;
  base?: string;
  repo?: string;
  subject?: string;
  sessionId?: string;
}

const Envelope = SendDiffRequest.pick({ to: true, subject: true, sender: true, base: true });
const LONGEST_SUBJECT = 120;

export async function sendDiff({ to, base, repo, subject, sessionId, format }: SendDiffFlags): Promise<number> {
  const sender = sessionId ?? (process.env.USER?.trim() || process.env.USERNAME?.trim() || undefined);
  const envelope = checkFlags(Envelope, { to, subject, sender, base });
  const server = readServerUrl(process.env);
  const { change, passedOver } = await changeToSend(resolve(repo ?? '.'), base);
  if (change.patch.length === 0) {
    const message = `Nothing to send: there are no uncommitted changes, and none in ${change.label}.`;
    printResult(reporterFor(format).notice(message, { empty: true, message }));
    return EXIT.ok;
  }

  const diff = await withClient(async (client) =>
    client.sendDiff({
      ...envelope,
      subject: envelope.subject ?? (await commitSubject(change)),
      repo: change.repo,
      branch: change.branch ?? undefined,
      base: change.headCommit ? (base ?? change.baseCommit?.slice(0, 8)) : undefined,
      source: { kind: 'upload', patch: await client.upload(change.repo, change.patch) },
    }),
  );
  const { files, additions, deletions } = diff.stats;
  const link = `${server ?? `http://127.0.0.1:${DEFAULT_PORT}`}/diffs/${diff.id}`;
  printRemark(`Sent ${change.label} to ${diff.to}: ${count(files, 'file')}, +${additions} -${deletions}.`);
  if (passedOver) {
    const flag = passedOver.headCommit ? 'name the base with --base' : 'leave out --base';
    printRemark(`To send ${passedOver.label} instead, ${flag}.`);
  }
  if (!server) printRemark('The link works while `winnow serve` runs.');
  printResult(format === 'json' ? reporterFor(format).notice(link, { ...diff, link }) : link);
  return EXIT.ok;
}

async function commitSubject(change: Change): Promise<string | undefined> {
  const subject = await lastSubject(change);
  // Masked first, since a secret that has been cut short is no longer recognised.
  return subject && clip(await maskText('', subject), LONGEST_SUBJECT);
}
