import type { Review } from '../../../shared/contracts/api/responses.ts';
import { count, dollars } from '../../../shared/core/base/text.ts';
import { isActive } from '../../../shared/core/review/transitions.ts';
import type { WinnowClient } from '../../../shared/edges/client/client.ts';
import { SET_SERVER_KEY } from '../../../shared/service/report/next-steps.ts';
import { verdictOf } from '../../../shared/service/report/verdict.ts';
import { describeReserved } from '../../../shared/service/report/wording.ts';
import { cancelFollowed, follow } from '../../service/follow.ts';
import { EXIT, exitStatus } from './exit-status.ts';
import type { RunFlags } from './flags.ts';
import { guardInterrupts } from './interrupts.ts';
import { startProgress } from './progress.ts';
import { reporterFor } from './reporter.ts';
import { printError, printRemark, printResult } from './streams.ts';

export interface Submission {
  /** What is being reviewed, such as "staged changes". */
  label: string;
  send(): Promise<Review>;
  /** Applies decisions that were waiting for the iteration to end. */
  decide?(ended: Review): Promise<Review>;
}

/** Starts an iteration, follows it, and prints its report. An interrupt cancels it. */
export async function runReview(
  client: WinnowClient,
  { label, send, decide }: Submission,
  { wait, format, failOn }: RunFlags,
): Promise<{ review: Review; status: number }> {
  const { review, interrupted } = await guardInterrupts(async (signal) => {
    let review = await send();
    if (wait) {
      printRemark(`Reviewing ${label} as ${review.id}${review.iteration > 1 ? `, iteration ${review.iteration}` : ''}`);
      review = await follow(client, review, signal, startProgress());
    }
    if (signal.aborted && isActive(review.state))
      review = await cancelFollowed(client, review, 'interrupted at the command line');
    if (decide && !signal.aborted) review = await decide(review);
    return { review, interrupted: signal.aborted };
  });

  const cancelled = review.state === 'cancelled';
  if (wait && !cancelled && process.stdout.isTTY) printRemark('');
  // In text, the message on stderr is the whole report of a review that has no result.
  if (!cancelled || format !== 'text') printResult(reporterFor(format, client.isRemote).review(review));
  if (cancelled) printError(await explainCancellation(client, review), review.error?.code ?? 'cancelled');
  const givesAdvice = format === 'text' || format === 'markdown';
  if (client.isRemote && !givesAdvice && review.result?.files.some(({ reasonCode }) => reasonCode === 'no_model')) {
    printRemark(`No model read the code. ${SET_SERVER_KEY}.`);
  }
  return { review, status: interrupted ? EXIT.failed : exitStatus(verdictOf(review), failOn) };
}

async function explainCancellation(client: WinnowClient, { id, iteration, error, decision }: Review): Promise<string> {
  if (error?.code === 'model_setup') return `${error.message}\nTo run only the checks, add --rules-only.`;
  if (error) return error.message;
  const usage = (await client.iterations(id)).find(({ number }) => number === iteration)?.usage;
  const cost = usage && (describeReserved(usage) ?? dollars(usage.costCents));
  const spent = usage && usage.calls > 0 ? ` after ${count(usage.calls, 'call')} (${cost})` : '';
  const reason = decision?.reason ? `: ${decision.reason.replace(/\.$/, '')}` : '';
  return `Review ${id} was cancelled${spent}${reason}.\nCarry on with: winnow review resubmit ${id}`;
}
