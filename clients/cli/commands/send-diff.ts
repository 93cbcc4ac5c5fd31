import { resolve } from 'node:path';
import { count } from '../../../shared/core/base/text.ts';
import { changeToSend } from '../../../shared/edges/checkout/change-to-send.ts';
import { describeNothingToSend, Envelope, sendChange } from '../../service/send-change.ts';
import { EXIT } from '../common/exit-status.ts';
import type { GlobalFlags } from '../common/flags.ts';
import { reporterFor } from '../common/reporter.ts';
import { checkFlags } from '../common/review-options.ts';
import { printRemark, printResult } from '../common/streams.ts';

interface SendDiffFlags extends GlobalFlags {
  to?: string;
  base?: string;
  repo?: string;
  subject?: string;
  sessionId?: string;
}

export async function sendDiff({ to, base, repo, subject, sessionId, format }: SendDiffFlags): Promise<number> {
  const sender = sessionId ?? (process.env.USER?.trim() || process.env.USERNAME?.trim() || undefined);
  const envelope = checkFlags(Envelope, { to, subject, sender, base });
  const { change, passedOver } = await changeToSend(resolve(repo ?? '.'), base);
  if (change.patch.length === 0) {
    const message = describeNothingToSend(change);
    printResult(reporterFor(format).notice(message, { empty: true, message }));
    return EXIT.ok;
  }

  const { diff, link, isLinkLocal } = await sendChange(change, envelope);
  const { files, additions, deletions } = diff.stats;
  printRemark(`Sent ${change.label} to ${diff.to}: ${count(files, 'file')}, +${additions} -${deletions}.`);
  if (passedOver) {
    const flag = passedOver.headCommit ? 'name the base with --base' : 'leave out --base';
    printRemark(`To send ${passedOver.label} instead, ${flag}.`);
  }
  if (isLinkLocal) printRemark('The link works while `winnow serve` runs.');
  printResult(format === 'json' ? reporterFor(format).notice(link, { ...diff, link }) : link);
  return EXIT.ok;
}
