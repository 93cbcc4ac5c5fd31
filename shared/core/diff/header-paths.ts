const NO_FILE = '/dev/null';
const QUOTED = /^"((?:[^"\\]|\\.)*)"/;
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const FINAL_DATE = /[\t ](?:\d\d){1,2}-\d\d-\d\d( \d\d:\d\d:\d\d(?:\.\d+)?)?(?: ?[+-]\d\d:?\d\d)?$/;
/** How `diff -N` dates a file that does not exist, in any time zone. */
const EPOCH = /^\s*(?:1970-01-01|1969-12-31) \d\d:\d\d:00(?:\.0+)? [+-]\d\d:?\d\d$|^\s*\(nonexistent\)$/;

/** Undoes git's C-style quoting. Octal escapes become one character for each byte. */
export function unquote(name: string): string {
  const body = QUOTED.exec(name)?.[1];
  if (body === undefined) return name;
  return body.replace(/\\([0-3][0-7]{2}|.)/g, (_, code: string) =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
  );
}

/**
 * The name on a `---` or `+++` line, and whether the line says that there is no such file. Tools disagree on where a
 * name with a bare tab in it ends, so that one is unclear.
 */
export function parseFileLine(line: string): { name: string; absent: boolean; isUnclear: boolean } {
  const rest = line.slice(4);
  const written = QUOTED.exec(rest)?.[0] ?? rest.slice(0, endOfName(rest));
  const absent = written === NO_FILE || EPOCH.test(rest.slice(written.length));
  return { name: unquote(written), absent, isUnclear: written.includes('\t') };
}

/** As in git, a final date ends the name, or else the first tab. An editor may have turned that tab into spaces. */
function endOfName(rest: string): number {
  const date = FINAL_DATE.exec(withoutPadding(rest));
  const tab = rest.indexOf('\t');
  if (!date || (!date[1] && tab < 0)) return tab < 0 ? withoutPadding(rest).length : tab;
  return rest[date.index] === '\t' ? date.index : withoutPadding(rest.slice(0, date.index)).replace(/\t$/, '').length;
}

/** Unlike `trimEnd`, this keeps the byte A0, which ends many UTF-8 characters. */
export function withoutPadding(text: string): string {
  let end = text.length;
  while (text[end - 1] === ' ') end--;
  return text.slice(0, end);
}

/** The path that both names of a `diff --git` line stand for. Undefined if they name different files. */
export function pathOfGitLine(names: string): string | undefined {
  const quoted = QUOTED.exec(names)?.[0];
  if (quoted) return sharedPath(unquote(quoted), unquote(names.slice(quoted.length + 1)));
  // Names may hold spaces, but prefixes of one length put the dividing space in the middle.
  const middle = (names.length - 1) / 2;
  const even = names[middle] === ' ' ? sharedPath(names.slice(0, middle), names.slice(middle + 1)) : undefined;
  if (even !== undefined) return even;
  const [oldPrefix = ''] = /^[^/]*\//.exec(names) ?? [];
  const path = names.slice(oldPrefix.length);
  // With prefixes of two lengths, the second is the one that has the same path on both its sides.
  for (const { index, 0: newPrefix } of path.matchAll(/ [^ /]+\//g)) {
    if (2 * index + newPrefix.length === path.length && path.endsWith(path.slice(0, index)))
      return path.slice(0, index);
  }
  return undefined;
}

/** The path of a file whose two names may carry prefixes (`a/`, `i/`, `old/`) or none. */
export function pathOfPair(oldName: string, newName: string): string {
  if (newName === NO_FILE) return oldName === NO_FILE ? '' : relative(oldName.replace(/^a\//, ''));
  return relative((oldName === NO_FILE ? undefined : sharedPath(oldName, newName)) ?? newName.replace(/^b\//, ''));
}

/** As git does, takes `--- a/x.c` and `+++ b/x.c.new` for an edit of x.c. */
export function pathOfPlainPair(oldName: string, newName: string): string {
  const [before = '', after = ''] = [oldName, newName].map((name) => name.slice(name.indexOf('/') + 1));
  const isVariant = oldName !== NO_FILE && before && after !== before && after.startsWith(before);
  return pathOfPair(oldName, isVariant ? newName.slice(0, before.length - after.length) : newName);
}

/** Whether the name on a `---` or `+++` line is this path, after one folder or the prefix on the `diff --git` line. */
export function isNameOf(path: string, name: string, gitNames: string): boolean {
  const [bare, written] = [withoutPadding(path), withoutPadding(name)];
  if (written === NO_FILE || written === bare || written.slice(written.indexOf('/') + 1) === bare) return true;
  const both = withoutPadding(gitNames).replace(new RegExp(QUOTED.source.slice(1), 'g'), unquote);
  return written.endsWith(bare) && (both.startsWith(`${written} `) || both.endsWith(` ${written}`));
}

function relative(path: string): string {
  return path.replace(/^(?:\.?\/)+/, '');
}

function sharedPath(oldName: string, newName: string): string | undefined {
  if (oldName === newName) return newName;
  const oldParts = oldName.split('/');
  const newParts = newName.split('/');
  let shared = 0;
  while (shared < newParts.length && oldParts.at(-1 - shared) === newParts.at(-1 - shared)) shared++;
  return shared > 0 ? newParts.slice(-shared).join('/') : undefined;
}
