import { digest } from '../base/hash.ts';
import type { Hunk } from '../diff/file-diff.ts';
import { byPlace, bySeverity, type Finding, type Issue } from './issue.ts';
import { positionOf } from './position.ts';

/** Gives each finding its identity and its code frame. Worst first. */
export function toIssues(findings: Finding[], diffs: ReadonlyMap<string, Hunk[]>, iteration = 1): Issue[] {
  const seen = new Map<string, number>();
  const issues = findings.toSorted(byPlace).map(({ reads, ...finding }): Issue => {
    const placed = positionOf(finding, diffs.get(finding.path) ?? []);
    // Never line numbers or a model's wording, so that the id outlives a push and a differently worded answer.
    const kind = finding.source === 'check' ? [finding.category, finding.title.replace(/\d+/g, '')] : finding.category;
    const identity = digest([finding.path, placed.symbol, kind, placed.anchor?.lines]);
    const twins = seen.get(identity) ?? 0;
    seen.set(identity, twins + 1);
    const anchor = placed.anchor && { ...placed.anchor, reads };
    return { id: digest([identity, twins], 8), ...finding, status: 'open', ...placed, anchor, since: iteration };
  });
  return issues.sort(bySeverity);
}
