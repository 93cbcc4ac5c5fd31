import type { Review } from '../../../shared/contracts/api/responses.ts';
import { collectChange } from '../../../shared/edges/checkout/collect-change.ts';
import type { Step } from '../../../shared/service/report/reporter.ts';
import { renderSteps } from '../../../shared/service/report/text/ledger.ts';
import { Screen } from '../../../shared/service/report/text/screen.ts';
import { withClient } from '../../service/connect.ts';
import { uploadChange } from '../../service/upload-change.ts';
import { openReview } from '../browser/open-review.ts';
import { EXIT } from '../common/exit-status.ts';
import type { GlobalFlags } from '../common/flags.ts';
import { runReview } from '../common/run-review.ts';
import { printRemark } from '../common/streams.ts';
import { screenOptions } from '../common/terminal.ts';
import { createSampleRepository } from './sample-repository.ts';

/** Reviews a sample change as any other is reviewed. The repository is kept, for the user to fix and resubmit. */
export async function demo({ format, open }: GlobalFlags & { open?: boolean }): Promise<number> {
  const dir = createSampleRepository();
  printRemark(`Made a small shop with a flawed change and a codemod in ${dir}`);
  const change = await collectChange({ dir, mode: 'uncommitted' });

  const { review, status } = await withClient(async (client) => {
    const body = {
      ...(await uploadChange(client, change)),
      repo: change.repo,
      branch: change.branch ?? undefined,
      description: 'Add coupons to the checkout, and move the reports to the new logger.',
    };
    const submission = { label: change.label, send: () => client.submit(body) };
    const { review, status } = await runReview(client, submission, { format, wait: true, failOn: 'never' });
    if (status === EXIT.ok) {
      const screen = new Screen(screenOptions(process.stderr));
      process.stderr.write(`\n${renderSteps(screen, 'Try', thingsToTry(review, dir, client.isRemote))}\n`);
    }
    return { review, status };
  });
  if (open && status === EXIT.ok) await openReview(review.id);
  return status;
}

function thingsToTry({ id, result }: Review, dir: string, isRemote: boolean): Step[] {
  const runFromClone = process.env.npm_lifecycle_event === 'start';
  const withModel = {
    advice: 'Three bugs here take a model to find',
    command: `ANTHROPIC_API_KEY=... winnow review resubmit ${id}`,
  };
  return [
    ...(runFromClone ? [{ advice: 'Put winnow on your PATH', command: 'npm link' }] : []),
    ...(result?.model || isRemote ? [] : [withModel]),
    { advice: 'See the change, and fix it there', command: `git -C "${dir}" diff HEAD` },
    ...(isRemote ? [{ advice: 'Send the fix', command: `winnow review resubmit ${id} --repo "${dir}"` }] : []),
    { advice: 'In a repository of yours, get a free quote', command: 'winnow review --dry-run' },
    { advice: 'Then review your own change', command: 'winnow review' },
  ];
}
