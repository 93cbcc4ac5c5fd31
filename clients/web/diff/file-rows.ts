import { existsOn, lineNumberOn } from '../../../shared/core/diff/file-diff.ts';
import type { Issue } from '../../../shared/core/review/issue.ts';
import { isCurrent } from '../../../shared/service/report/verdict.ts';
import { hunkHeader, type Line, linesOf, type Pair, pairUp } from './lines.ts';
import type { Content, ListedFile, LoadedFile, View } from './types.ts';

export type Row = { key: string; path: string; at: number } & (
  | { kind: 'header'; file: ListedFile; status?: LoadedFile['status']; collapsed: boolean; openIssues: number }
  | { kind: 'loading'; lines: number }
  | { kind: 'notice'; text: string; retry: boolean }
  | { kind: 'hunk'; text: string }
  | { kind: 'line'; line: Line; flagged: boolean }
  | { kind: 'pair'; pair: Pair; flagged: boolean }
  | { kind: 'issue'; issue: Issue; outside: boolean }
  | { kind: 'end'; collapsed: boolean }
);

export interface FileState {
  file: ListedFile;
  content: Content | undefined;
  issues: Issue[];
  view: View;
  collapsed: boolean;
}

const NOT_SHOWN = {
  binary: 'Binary file, not shown.',
  oversized: 'This diff is too large to show.',
  undecodable: 'This file is in an encoding that could not be read.',
};

function noticeOf(content: Content): string | null {
  if (content.state === 'failed') return `This file could not be loaded. ${content.message}`;
  if (content.state === 'expired') return 'The diff of this file has expired and is no longer stored.';
  const { diff } = content;
  if (diff.content !== 'text') return NOT_SHOWN[diff.content];
  if (diff.hunks.length > 0) return null;
  if (diff.status === 'renamed' || diff.status === 'copied') return `File ${diff.status} without changes.`;
  return diff.status === 'modified' ? 'No lines changed.' : 'Empty file.';
}

function covers({ side, startLine, endLine }: Issue, line: Line): boolean {
  const number = lineNumberOn(side, line);
  return existsOn(side, line) && number >= startLine && number <= endLine;
}

function issueRow(issue: Issue, at: number, outside: boolean): Row {
  return { kind: 'issue', key: issueKey(issue.id), path: issue.path, at, issue, outside };
}

function textRows(diff: LoadedFile, { file: { path }, issues, view }: FileState): Row[] {
  let nextAt = 1;
  const hunks = diff.hunks.map((hunk) => {
    const at = nextAt;
    nextAt += hunk.lines.length + 1;
    return { at, text: hunkHeader(hunk), lines: linesOf(path, hunk, at + 1) };
  });
  const all = hunks.flatMap(({ lines }) => lines);
  const rows: Row[] = [];
  const below = new Map<Line, Issue[]>();
  const flagged = new Set<Line>();
  for (const issue of issues) {
    const covered = isCurrent(issue) ? all.filter((line) => covers(issue, line)) : [];
    const last = covered.at(-1);
    if (last) below.set(last, [...(below.get(last) ?? []), issue]);
    else rows.push(issueRow(issue, 0, isCurrent(issue)));
    if (issue.status === 'open') for (const line of covered) flagged.add(line);
  }
  const addIssues = (line: Line): void => {
    for (const issue of below.get(line) ?? []) rows.push(issueRow(issue, line.at, false));
  };
  for (const { at, text, lines } of hunks) {
    rows.push({ kind: 'hunk', key: `${at}:${path}`, path, at, text });
    if (view === 'unified') {
      for (const line of lines) {
        rows.push({ kind: 'line', key: `${line.at}:${path}`, path, at: line.at, line, flagged: flagged.has(line) });
        addIssues(line);
      }
      continue;
    }
    for (const pair of pairUp(lines)) {
      const sides = [...new Set([pair.left, pair.right])].filter((line) => line !== undefined);
      const first = sides[0]?.at ?? at;
      const isFlagged = sides.some((line) => flagged.has(line));
      rows.push({ kind: 'pair', key: `pair ${first}:${path}`, path, at: first, pair, flagged: isFlagged });
      sides.forEach(addIssues);
    }
  }
  return rows;
}

function bodyRows(state: FileState): Row[] {
  const { file, content, issues } = state;
  const { path } = file;
  const text = content ? noticeOf(content) : null;
  if (content?.state === 'loaded' && text === null) return textRows(content.diff, state);
  const only: Row =
    text === null
      ? { kind: 'loading', key: `loading:${path}`, path, at: 1, lines: file.additions + file.deletions }
      : { kind: 'notice', key: `notice:${path}`, path, at: 1, text, retry: content?.state === 'failed' };
  return [...issues.map((issue) => issueRow(issue, 0, false)), only];
}

export function headerKey(path: string): string {
  return `header:${path}`;
}

export function issueKey(id: string): string {
  return `issue:${id}`;
}

export function countOpen(issues: Issue[] = []): number {
  return issues.filter(({ status }) => status === 'open').length;
}

export function fileRows(state: FileState): Row[] {
  const { file, content, collapsed, issues } = state;
  const { path } = file;
  const status = content?.state === 'loaded' ? content.diff.status : undefined;
  return [
    { kind: 'header', key: headerKey(path), path, at: -1, file, status, collapsed, openIssues: countOpen(issues) },
    ...(collapsed ? [] : bodyRows(state)),
    { kind: 'end', key: `end:${path}`, path, at: Number.MAX_SAFE_INTEGER, collapsed },
  ];
}
