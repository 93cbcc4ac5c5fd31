import { MAX_FILE_DIFF_BYTES, MAX_FILES } from '../base/limits.ts';
import { composeHunks } from './compose-hunks.ts';
import { countLines, type Section } from './section.ts';
import { addProperties } from './svn.ts';
import { tooManyDiffs, tooManyFiles } from './too-large.ts';

/** Over all commits of a series. */
const MAX_SECTIONS = 5 * MAX_FILES;

/** One section for each path. A series may touch a file many times, and git writes a type change as two sections. */
export function combineSections(sections: Iterable<Section>): Section[] {
  const histories = new Map<string, Section[]>();
  let count = 0;
  for (const section of sections) {
    if (++count > MAX_SECTIONS) throw tooManyDiffs(MAX_SECTIONS);
    const history = histories.get(section.path) ?? takeRenamedHistory(histories, section) ?? [];
    const last = history.at(-1);
    if (section.isProperties && last && !last.isProperties) {
      addProperties(last, section);
      continue;
    }
    // A bare "Binary files differ" changes nothing when it is applied, so it cannot take the place of earlier lines.
    if (section.content === 'binary' && section.newBlob === null && last?.bytes) continue;
    history.push(section);
    histories.set(section.path, history);
    if (histories.size > MAX_FILES) throw tooManyFiles();
  }
  const combined = new Map<string, Section>();
  for (const [path, history] of histories) {
    const section = combineAll(history);
    if (history.length > 1 && isUndone(section, history)) continue;
    // A file that was renamed and then deleted is known to the base by its first name.
    const origin = section.status === 'deleted' ? history[0]?.oldPath : null;
    const name = origin && !histories.has(origin) && !combined.has(origin) ? origin : path;
    combined.set(name, { ...section, path: name });
  }
  return [...combined.values()];
}

function takeRenamedHistory(histories: Map<string, Section[]>, section: Section): Section[] | undefined {
  if (section.status !== 'renamed' || section.oldPath === null) return undefined;
  const history = histories.get(section.oldPath);
  const last = history?.at(-1);
  // Within one commit, the old name's section is about another file that took its place.
  if (!last || last.commit === section.commit) return undefined;
  histories.delete(section.oldPath);
  return history;
}

/** By halves, so that a long series does not take quadratic time. */
function combineAll(history: Section[]): Section {
  if (history.length === 1) return history[0] as Section;
  const half = history.length >> 1;
  const earlier = combineAll(history.slice(0, half));
  const later = combineAll(history.slice(half));
  // `git log -p` lists the newest commit first.
  const reversed = !follows(later, earlier) && follows(earlier, later);
  return reversed ? combine(later, earlier) : combine(earlier, later);
}

function follows(second: Section, first: Section): boolean {
  return sameBlob(first.newBlob, second.oldBlob);
}

function sameBlob(a: string | null, b: string | null): boolean {
  return a !== null && b !== null && (a.startsWith(b) || b.startsWith(a));
}

function combine(first: Section, second: Section): Section {
  const section: Section = {
    ...second,
    ...combineNames(first, second),
    oldMode: first.status === 'added' ? null : (first.oldMode ?? second.oldMode),
    newMode: second.status === 'deleted' ? null : (second.newMode ?? first.newMode),
    oldBlob: first.oldBlob ?? second.oldBlob,
    newBlob: second.newBlob ?? first.newBlob,
    bytes: first.bytes + second.bytes,
    additions: first.additions + second.additions,
    deletions: first.deletions + second.deletions,
    hunks: [],
    largeHunks: undefined,
    unshown: [first.unshown, second.unshown].find((kind) => kind && kind !== 'properties') ?? second.unshown,
  };
  if (second.content === 'binary' || (first.content === 'binary' && second.bytes === 0)) {
    return { ...section, content: 'binary', additions: 0, deletions: 0, bytes: 0 };
  }
  if (section.bytes > MAX_FILE_DIFF_BYTES) return { ...section, content: 'oversized' };
  // Diffs that do not fit together are both kept, so that no changed line goes unread.
  const unrelated = first.newBlob !== null && second.oldBlob !== null && !follows(second, first);
  const hunks = (unrelated ? undefined : composeHunks(first.hunks, second.hunks)) ?? first.hunks.concat(second.hunks);
  return { ...section, hunks, additions: countLines(hunks, '+'), deletions: countLines(hunks, '-') };
}

function combineNames(first: Section, second: Section): Pick<Section, 'status' | 'oldPath'> {
  if (second.status === 'deleted') return { status: 'deleted', oldPath: null };
  if (first.status === 'added') return { status: 'added', oldPath: null };
  const { status, oldPath } = first.oldPath === null ? second : first;
  return oldPath === null || oldPath === second.path ? { status: 'modified', oldPath: null } : { status, oldPath };
}

/** Whether later commits took back all that earlier ones did. */
function isUndone(section: Section, history: Section[]): boolean {
  if (section.hunks.length > 0 || section.unshown || section.content === 'oversized') return false;
  if (section.status === 'deleted') return history[0]?.status === 'added';
  const sameContent = section.content === 'text' || sameBlob(section.oldBlob, section.newBlob);
  return section.status === 'modified' && section.oldMode === section.newMode && sameContent;
}
