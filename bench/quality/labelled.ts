import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import * as z from 'zod';
import { loadCases } from '../cases.ts';
import { type Change, type Label, select, type Trial } from './trial.ts';

const Comment = z
  .object({
    path: z.string().min(1),
    side: z.enum(['left', 'right']),
    from_line: z.int().positive(),
    to_line: z.int().positive(),
    category: z.string().default('Uncategorised'),
  })
  .refine(({ from_line, to_line }) => from_line <= to_line, 'from_line is after to_line');

const PullRequest = z
  .object({
    case: z.string().min(1),
    repo: z.string().min(1).optional(),
    base: z.string().min(1).optional(),
    head: z.string().min(1).optional(),
    labels: z.array(Comment),
  })
  .refine(
    ({ repo, base, head }) => (repo && base && head) || !(repo || base || head),
    'repo, base and head go together',
  );

interface LabelledOptions {
  file: string;
  clones: string;
  selectors: string[];
  /** Keeps only the labels of these categories; none keeps all. */
  categories: string[];
}

/** Finds every selected clone at once, so that a missing one stops the run before it has cost anything. */
export function labelledTrials({ file, clones, selectors, categories }: LabelledOptions): Trial[] {
  const pullRequests = readPullRequests(file);
  const known = new Set(pullRequests.flatMap(({ labels }) => labels.map(({ category }) => category)));
  const unknown = categories.find((category) => !known.has(category));
  if (unknown) throw new Error(`${file} has no category "${unknown}". It has: ${[...known].join(', ')}.`);
  const trials = pullRequests.map((entry) => ({
    id: entry.case,
    selectors: [entry.case],
    isCleanTwin: false,
    labels: entry.labels
      .filter(({ category }) => categories.length === 0 || categories.includes(category))
      .map(toLabel),
    prepare: () => locate(entry, resolve(clones)),
  }));
  const selected = select(trials, selectors);
  for (const trial of selected) trial.prepare(clones);
  return selected;
}

function readPullRequests(file: string) {
  try {
    return z
      .array(PullRequest)
      .min(1)
      .parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch (cause) {
    const reason = cause instanceof z.ZodError ? z.prettifyError(cause) : cause.message;
    throw new Error(`${file} is not a list of labelled pull requests:\n${reason}`, { cause });
  }
}

function toLabel({ path, side, from_line, to_line, category }: z.infer<typeof Comment>): Label {
  return {
    kind: 'bug',
    note: category,
    places: [{ path, side: side === 'left' ? 'old' : 'new', startLine: from_line, endLine: to_line }],
  };
}

function locate({ case: id, repo, base, head }: z.infer<typeof PullRequest>, clones: string): Change {
  if (!repo) return loadCases(clones, [id])[0];
  const dir = resolve(clones, repo);
  if (!existsSync(dir)) throw new Error(`${id} needs a clone of ${repo} at ${dir}.`);
  return { dir, base, head };
}
