// The hosts that a lock file downloads from, and a check of them by line for a file that cannot be parsed.
import { type FileDiff, numberLines } from '../../../../core/diff/file-diff.ts';
import { isTest } from '../../../../core/settings/path-kinds.ts';
import type { Hit } from '../../checks/checks.ts';

const MAX_HOST_CHARS = 260;
/** After `https:`, clients take any number of slashes of either kind. */
const AUTHORITY = /(?:\bhttps?:[/\\]*|:\/\/)([^\s/\\"#?]+)|\bgit@([\w.-]+):/gi;
/** Lock files also link to funding pages, home pages and deprecation notices, from which nothing is installed. */
const DOWNLOAD_KEY =
  /(?:^|[\s{,])"?(?:resolved|resolution|tarball|repo|repositoryURL|source|registry|remote|location|git|index|url)"?\s*[\s:=]/;
const NOTICE = /^\s*(?:#|"?(?:deprecated|description)"?:)/;
/** These name no host for their default registry, so even a first host is news. */
const OMITS_REGISTRY = /(?:^|\/)(?:pnpm-lock\.yaml|(?:poetry|pdm|bun|mix|deno)\.lock)$/;

const DEFAULT_HOSTS: Array<[files: RegExp, hosts: RegExp]> = [
  [
    /(?:-lock\.(?:json|yaml)|shrinkwrap\.json|(?:yarn|bun|deno)\.lock)$/,
    /^registry\.(?:npmjs\.(?:org|com)|yarnpkg\.com)$/,
  ],
  [/Cargo\.lock$/, /^(?:(?:index|static)\.)?crates\.io$/],
  [/(?:poetry|uv|pdm|Pipfile)\.lock$/, /^(?:pypi\.org|pypi\.python\.org|files\.pythonhosted\.org)$/],
  [/Gemfile\.lock$/, /^rubygems\.org$/],
  [/composer\.lock$/, /^(?:(?:repo\.)?packagist\.org|(?:(?:api|codeload)\.)?github\.com)$/],
  [/pubspec\.lock$/, /^pub\.(?:dev|dartlang\.org)$/],
  [/deno\.lock$/, /^(?:npm\.)?jsr\.io$/],
];
/** Cargo names crates.io by the address of its index. */
const CRATES_INDEX = '"registry+https://github.com/rust-lang/crates.io-index"';

export const isDefaultHost = (path: string, host: string): boolean =>
  DEFAULT_HOSTS.some(([files, hosts]) => files.test(path) && hosts.test(host));

function hostsIn(path: string, written: string, previous = ''): string[] {
  if (!/:\/|\\|git@|https?:/i.test(written)) return [];
  const text = written
    .replace(CRATES_INDEX, 'https://crates.io')
    .replace(/\\\/|\\u([\da-f]{4})/gi, (_, hex = '2f') => String.fromCharCode(Number.parseInt(hex, 16)));
  return isDownload(path, text, previous) ? hostsOf(text) : [];
}

export function hostsOf(text: string): string[] {
  // Clients drop tabs and line breaks from an address.
  return [...text.replace(/[\t\r\n]/g, '').matchAll(AUTHORITY)].flatMap(([, authority, scpHost]) => {
    const address = authority ?? scpHost ?? '';
    const start = address.lastIndexOf('@') + 1;
    const place = address.slice(start, start + MAX_HOST_CHARS).replace(/[',}]+$/, '');
    const [host] = /^(?:\[[\da-f:]+\]|[^:]+)(?::\d+$)?/i.exec(place) ?? [];
    return host ? [host.toLowerCase().slice(0, 100)] : [];
  });
}

function isDownload(path: string, text: string, previous: string): boolean {
  if (NOTICE.test(text)) return false;
  if (/(?:package-lock|shrinkwrap)\.json$/.test(path)) return /"(?:resolved|version)"\s*:/.test(text);
  if (path.endsWith('composer.lock')) return /"type": "(?:git|zip|tar|svn|hg)"|"(?:dist|source)": \{/.test(previous);
  return /(?:bun|mix|deno)\.lock$/.test(path) || DOWNLOAD_KEY.test(text);
}

function hostsInAll(path: string, lines: string[]): Set<string> {
  return new Set(lines.flatMap((text, index) => hostsIn(path, text, lines[index - 1])));
}

/** @param base The whole of the old file. Without it there are only the hunks to compare with, so nothing is certain. */
export function checkHostsByLine({ path, status, hunks }: FileDiff, base: string | undefined): Hit[] {
  if (status === 'added') return [];
  const lines = hunks.flatMap(numberLines);
  const before = base?.split('\n') ?? lines.filter(({ kind }) => kind !== 'added').map(({ text }) => text);
  const known = hostsInAll(path, before);
  if (known.size === 0 && !OMITS_REGISTRY.test(path) && !base?.includes('\n__metadata:')) return [];
  const after = lines.filter(({ kind }) => kind !== 'removed');
  const hits: Hit[] = [];
  for (const [index, { kind, text, newLine }] of after.entries()) {
    for (const host of kind === 'added' ? hostsIn(path, text, after[index - 1]?.text) : []) {
      if (known.has(host) || isDefaultHost(path, host)) continue;
      known.add(host);
      hits.push(describeNewHost(path, { host, line: newLine, isCertain: base !== undefined }));
    }
  }
  return hits;
}

export function describeNewHost(path: string, found: { host: string; line: number; isCertain: boolean }): Hit {
  const { host, line, isCertain } = found;
  const before = isCertain
    ? 'This lock file downloaded nothing from it before'
    : 'No earlier line that was seen names it';
  return {
    check: 'lock_host',
    isDoubtful: !isCertain,
    severity: isTest(path) ? 'medium' : 'high',
    category: 'security',
    startLine: line,
    endLine: line,
    title: `Lock file downloads from a new host: ${host}`,
    body: `${before}, and what it serves will be installed. Check that the host is meant, or make the lock file again with your usual registry.`,
  };
}
