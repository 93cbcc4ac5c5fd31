import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { ResultDetails, ResultSummary } from '../../shared/core/review/result.ts';
import type { Outcome } from './score.ts';
import type { Trial } from './trial.ts';

export interface Reviewer {
  /** The built command. */
  winnow: string;
  /** More flags for `winnow review`. */
  flags: string[];
  /** The variables that configure the model. */
  env: NodeJS.ProcessEnv;
}

const Printed = z.object({
  error: z.object({ message: z.string() }).nullish(),
  result: z
    .object({
      ...ResultSummary.pick({ complete: true, model: true, usage: true }).shape,
      ...ResultDetails.pick({ issues: true, principleViolations: true, files: true }).shape,
    })
    .nullish(),
});

/** Each review has a data folder of its own, so that no cache or memory passes from a change to its twin. */
export async function review(trial: Trial, { winnow, flags, env }: Reviewer): Promise<Outcome> {
  const scratch = mkdtempSync(join(tmpdir(), 'w-'));
  try {
    const { dir, base, head } = trial.prepare(scratch);
    const args = [winnow, 'review', '--repo', dir, '--base', base, '--commit', head, '--format', 'json', ...flags];
    const options = {
      env: { PATH: process.env.PATH, HOME: scratch, WINNOW_HOME: join(scratch, 'home'), ...env },
      maxBuffer: 2 ** 28,
    };
    // The exit status adds nothing to the printed review.
    return await new Promise((resolve) => {
      execFile(process.execPath, args, options, (_, stdout, stderr) => resolve(readOutcome(stdout, stderr)));
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

export function readOutcome(stdout: string, stderr: string): Outcome {
  const { result, error } = parsePrinted(stdout);
  if (!result) {
    const incomplete = error?.message ?? (stderr.trim().split('\n').at(-1) || 'the command printed no review');
    return { issues: [], incomplete, model: null, costCents: null };
  }
  const cited = new Set(result.principleViolations.map(({ issueId }) => issueId));
  const unread = result.files.filter(({ disposition }) => disposition === 'unreviewed');
  const reasons = [...new Set(unread.map(({ reason }) => reason))].join('; ');
  return {
    issues: result.issues.map((issue) => ({ ...issue, citesPrinciple: cited.has(issue.id) })),
    incomplete: error?.message ?? (result.complete ? null : reasons || 'the review did not finish'),
    model: result.model,
    costCents: result.usage.costCents,
  };
}

function parsePrinted(stdout: string): z.infer<typeof Printed> {
  try {
    return Printed.parse(JSON.parse(stdout));
  } catch {
    return {};
  }
}
