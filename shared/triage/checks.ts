import { type DiffLine, type FileDiff, numberLines } from '../diff/file-diff.ts';
import { bySeverity, type Finding } from '../review/issue.ts';
import type { AddedSecret } from '../secrets/mask-hunks.ts';
import type { CompiledRule } from '../settings/watch-rules.ts';
import { isDocumentation, isExample, isTest } from './paths.ts';

const MAX_FINDINGS_PER_CHECK = 3;
const MAX_TITLE_CHARS = 100;

type Hit = Pick<Finding, 'severity' | 'category' | 'startLine' | 'endLine' | 'title' | 'body'>;

/** The findings that need no model. None quotes the file, so none can hold a secret. */
export function checkFile(file: FileDiff, secrets: AddedSecret[], rules: CompiledRule[]): Finding[] {
  if (file.additions === 0) return [];
  const { path } = file;
  const lines = file.hunks.flatMap(numberLines).filter(({ kind }) => kind !== 'removed');
  const checks = [
    checkSecrets(path, secrets),
    checkConflictMarkers(path, lines),
    ...rules.filter((rule) => rule.watches(path)).map((rule) => checkRule(rule, lines)),
  ];
  return checks.flatMap(keepFew).map((hit) => ({ ...hit, source: 'check', path, side: 'new', fix: null }));
}

function keepFew(hits: Hit[]): Hit[] {
  const kept = hits.sort(bySeverity).slice(0, MAX_FINDINGS_PER_CHECK);
  const last = kept.at(-1);
  if (last && hits.length > kept.length) last.body += ` This file has ${hits.length - kept.length} more.`;
  return kept;
}

function checkSecrets(path: string, secrets: AddedSecret[]): Hit[] {
  if (secrets.length === 0) return [];
  const isFixture = isTest(path) || isExample(path);
  // In tests and documentation a password is nearly always made up, while a provider's token may well be live.
  return secrets
    .filter(({ severity }) => severity === 'critical' || !(isFixture || isDocumentation(path)))
    .map(({ kind, severity, startLine, endLine }) => ({
      severity: isTest(path) ? 'medium' : severity,
      category: 'security',
      startLine,
      endLine,
      title: `${kind} added to the repository`,
      body: 'Anyone who can read the repository or its history can use it. If it is real, revoke it, and read the new one from the environment or a secret store.',
    }));
}

/** `=======` alone proves nothing: it underlines headings in Markdown and reStructuredText. */
function checkConflictMarkers(path: string, lines: DiffLine[]): Hit[] {
  const isProse = isDocumentation(path);
  const conflicts: Array<{ startLine: number; endLine: number; isWhole: boolean }> = [];
  let open: (typeof conflicts)[number] | undefined;
  let isFenced = false;
  for (const { kind, text, newLine } of lines) {
    if (isProse && !open && /^(?:```|~~~\w)/.test(text)) isFenced = !isFenced;
    if (kind !== 'added' || isFenced || !/^(?:<{7}|>{7}) [^\s<>]/.test(text)) continue;
    if (text[0] === '>' && open) {
      Object.assign(open, { endLine: newLine, isWhole: true });
      open = undefined;
    } else {
      const conflict = { startLine: newLine, endLine: newLine, isWhole: false };
      conflicts.push(conflict);
      open = text[0] === '<' ? conflict : undefined;
    }
  }
  const isSample = conflicts.length > 0 && /(?:^|\/)(?:testdata|_*fixtures?_*)\/|\.snap$/.test(path);
  return conflicts
    .filter(({ isWhole }) => isWhole || !isProse)
    .map(({ startLine, endLine }) => ({
      severity: isSample ? 'medium' : 'high',
      category: 'bug',
      startLine,
      endLine,
      title: 'Unresolved merge conflict',
      body: "Git's conflict markers are still in the file. Keep the right lines from each side and delete the markers.",
    }));
}

function checkRule({ pattern, severity, message, matches }: CompiledRule, lines: DiffLine[]): Hit[] {
  const [headline = message] = message.split('\n');
  const title = headline.length > MAX_TITLE_CHARS ? `${headline.slice(0, MAX_TITLE_CHARS - 1)}…` : headline;
  const body = `${title === message ? '' : `${message}\n\n`}This line matches the watch rule \`${pattern}\`.`;
  return lines
    .filter(({ kind, text }) => kind === 'added' && matches(text))
    .map(({ newLine }) => ({ severity, category: 'rule', startLine: newLine, endLine: newLine, title, body }));
}
