// A fix often leaves the quoted line alone: a guard goes above it, or into another file. Only an explicit verdict can
// close such an issue.
import type { Hunk } from '../../core/diff/file-diff.ts';
import type { Issue, ToolRead } from '../../core/review/issue.ts';
import { hunkAt } from '../../core/review/position.ts';
import { Unanswered } from '../reviewer/caller.ts';
import { confirm } from '../reviewer/confirm.ts';
import type { Reviewer } from '../reviewer/reviewer.ts';
import { readsBehind, readsChecker } from '../reviewer/tool-reads.ts';
import { MAX_PIECE_CHARS, type Piece, pieceSize } from '../triage/pieces/piece.ts';
import type { HeadCode } from './head-code.ts';
import type { Fate } from './unseen-issue.ts';

const MAX_RECHECKS = 10;
const LINES_AROUND = 20;

/**
 * Asks again about each standing issue whose file has changed, or whose confirmation read something that has.
 * @returns Those that got a verdict, as they now are.
 */
export async function recheck(reviewer: Reviewer, standing: Fate[], code: HeadCode): Promise<Issue[]> {
  const stillHold = readsChecker(reviewer.sources);
  const doubtful: Fate[] = [];
  for (const entry of standing) {
    const { path, anchor } = entry.issue;
    if (doubtful.length === MAX_RECHECKS) break;
    const { frame, view } = await code.file(path);
    // A view is gone once its change is committed, which mends nothing.
    const isSame = anchor?.frame === frame && (view === undefined || view === anchor.view);
    if (!isSame || !(await stillHold(anchor.reads ?? []))) doubtful.push(entry);
  }
  if (doubtful.length === 0) return [];

  const issues = doubtful.map(({ issue }) => issue);
  const paths = [...new Set(issues.map(({ path }) => path))];
  const pieces = await Promise.all(
    paths.map((path) =>
      pieceFor(
        path,
        doubtful.filter(({ issue }) => issue.path === path),
        MAX_PIECE_CHARS / paths.length,
        code,
      ),
    ),
  );
  const candidates = issues.map(({ path, title, body, severity, category, startLine }) => ({
    path,
    title,
    concern: body,
    severity,
    category,
    line: startLine,
  }));
  const reads: ToolRead[] = [];
  const checked = await confirm(reviewer, pieces, candidates, reads).catch((error: unknown) => {
    if (error instanceof Unanswered) return undefined;
    throw error;
  });
  if (!checked) return [];
  // A check that the cap cut short must not make its issue look freshly confirmed, or no round would ask again.
  const answered = issues
    .map((issue, index) => ({ issue, outcome: checked[index]?.outcome }))
    .filter(({ outcome }) => outcome !== 'hurried');
  return Promise.all(
    answered.map(async ({ issue, outcome }): Promise<Issue> => {
      if (outcome === 'refuted') return { ...issue, status: 'fixed', fix: null };
      const { anchor, path } = issue;
      const kept = await Promise.all((anchor?.reads ?? []).map(stillHold.renew));
      const { frame, view = anchor?.view } = await code.file(path);
      return {
        ...issue,
        anchor: anchor && { ...anchor, frame, view, reads: readsBehind(path, paths, [...reads, ...kept]) },
      };
    }),
  );
}

async function pieceFor(path: string, own: Fate[], room: number, code: HeadCode): Promise<Piece> {
  const all = code.hunks(path);
  const inDiff = own.filter(({ fate }) => fate === 'stands');
  const holdsIssue = (hunk: Hunk): boolean => inDiff.some(({ issue }) => hunkAt(issue, all) === hunk);
  // What is left out of a long diff can still be read with the tools.
  const hunks = pieceSize({ path, hunks: all }) <= room ? all : all.filter(holdsIssue);
  const committed = await Promise.all(
    own.filter(({ fate }) => fate === 'committed').map(({ issue }) => asChanged(issue, code)),
  );
  const remarks = ['the change has been edited since these candidates were raised'];
  return { path, oldPath: null, status: 'modified', remarks, hunks: [...committed, ...hunks] };
}

/** Shows committed lines as the change that they were, or the model would refute them as having been there before. */
async function asChanged({ path, side, startLine, endLine, excerpt, anchor }: Issue, code: HeadCode): Promise<Hunk> {
  if (anchor?.view)
    return { oldStart: startLine, newStart: startLine, heading: '', lines: excerpt.map(({ text }) => `+${text}`) };
  const near = (await code.file(path)).lines.filter(
    ({ number }) => number >= startLine - LINES_AROUND && number <= endLine + LINES_AROUND,
  );
  const removed = excerpt.filter(({ kind }) => kind === 'removed' && side === 'old').map(({ text }) => `-${text}`);
  const isAdded = (number: number): boolean => side === 'new' && number >= startLine && number <= endLine;
  const lines = near.map(({ number, text }) => `${isAdded(number) ? '+' : ' '}${text}`);
  const start = near[0]?.number ?? startLine;
  lines.splice(startLine - start, 0, ...removed);
  return { oldStart: start, newStart: start, heading: '', lines };
}
