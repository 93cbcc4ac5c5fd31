import { bySeverity, type Finding } from '../../core/review/issue.ts';

/**
 * Keeps the worst finding of each group, and adds the others to its body so that none is lost.
 * @param groups Numbers from 1 into `findings`, as a model gave them.
 */
export function mergeDuplicates(findings: Finding[], groups: number[][]): Finding[] {
  const merged = new Map<Finding, Finding | null>();
  for (const group of groups) {
    const [kept, ...others] = [...new Set(group)]
      .flatMap((number) => findings[number - 1] ?? [])
      .filter((finding) => finding.source === 'model' && !merged.has(finding))
      .sort(bySeverity);
    if (!kept || others.length === 0) continue;
    const places = others.map(({ path, startLine, title, body }) => `Also at ${path}:${startLine}: ${title}. ${body}`);
    const also = others.map(({ path, side, startLine, endLine }) => ({ path, side, startLine, endLine }));
    merged.set(kept, { ...kept, body: [kept.body, ...places].join('\n\n'), also });
    for (const other of others) merged.set(other, null);
  }
  return findings.flatMap((finding) => (merged.has(finding) ? (merged.get(finding) ?? []) : finding));
}
