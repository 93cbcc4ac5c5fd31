import type { FileDiff } from '../../core/diff/file-diff.ts';
import { maskText } from '../../core/secrets/mask.ts';
import { maskingOrigins } from '../../core/secrets/origins.ts';
import { matchGlobs } from '../../core/settings/globs.ts';
import { isBuildOutput, isLockFile, isVendored } from '../../core/settings/path-kinds.ts';
import type { Settings } from '../../core/settings/schema.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';
import { loadGeneratedAttribute } from '../triage/attributes.ts';
import { headTexts } from './head-texts.ts';
import { isComment, kindOfFile, type OldForm, oldFormsOf } from './old-forms.ts';
import { literal } from './shapes.ts';
import type { Group } from './sites.ts';

/** A line of the head that an edit seems to have missed. */
export interface Leftover {
  of: Group;
  path: string;
  line: number;
  /** Masked. */
  text: string;
}

export interface Surroundings {
  snapshot: Snapshot | undefined;
  settings: Settings;
  diffs: FileDiff[];
}

interface Search {
  form: OldForm;
  places: { path: string; line: number }[];
}

const MAX_LINE_CHARS = 1000;
const GENERATED_HEADER = /^(?:.*\n){0,9}[ \t]*(?:\/\/|#|\/?\*|--|<!--).*(?:@generated\b|DO NOT EDIT)/i;
/** Change logs and upgrade guides, which mention the old form on purpose. */
const HISTORY = /(?:^|\/)(?:change(?:s|log)|history|news|release[-_]?notes|upgrad\w+)(?:\.(?:md|rst|txt))?(?:\/|$)/i;

const isLeftOnPurpose = ({ form, places }: Search): boolean => places.length > form.mostLeft;

export async function findLeftovers(changes: Group[], tree: Surroundings): Promise<Leftover[]> {
  const { snapshot } = tree;
  const forms = oldFormsOf(changes);
  if (!snapshot || forms.length === 0) return [];
  const searches = forms.map((form): Search => ({ form, places: [] }));
  const byAnchor = new Map<string, Set<Search>>();
  for (const search of searches) {
    byAnchor.set(search.form.anchor, (byAnchor.get(search.form.anchor) ?? new Set<Search>()).add(search));
  }
  const probes = new Set(forms.map(({ anchor, signs }) => anchor + (signs ? `(?=${literal(signs)})` : '\\b')));
  const anchors = new RegExp(`\\b(?:${[...probes].join('|')})`, 'g');
  const kinds = new Set(forms.flatMap((form) => [...form.kinds]));
  const isSource = await sourceTest(tree);
  const paths = (await snapshot.list()).filter((path) => kinds.has(kindOfFile(path)) && isSource(path));
  for await (const [path, text] of headTexts(snapshot, paths)) {
    if (!GENERATED_HEADER.test(text.slice(0, 1000))) searchFile(path, text, anchors, byAnchor);
  }

  // A line that matches several forms is put down to the first, which is the one that was edited most often.
  const found = new Map<string, Map<number, Group>>();
  for (const { form, places } of searches.filter((search) => !isLeftOnPurpose(search))) {
    for (const { path, line } of places) {
      const lines = found.get(path) ?? new Map<number, Group>();
      if (!lines.has(line)) found.set(path, lines.set(line, form.of));
    }
  }
  const common = searches.filter((search) => search.form.isBare && isLeftOnPurpose(search)).map(({ form }) => form);
  return quote(found, common, tree);
}

/** @param common Old forms that are still in use on purpose. */
async function quote(
  found: Map<string, Map<number, Group>>,
  common: OldForm[],
  tree: Surroundings,
): Promise<Leftover[]> {
  const origins = maskingOrigins(tree.diffs);
  const changed = new Set(tree.diffs.map(({ path }) => path));
  const leftovers: Leftover[] = [];
  for await (const [path, text] of headTexts(tree.snapshot, [...found.keys()].sort())) {
    const lines = found.get(path) ?? new Map<number, Group>();
    const rows = (await maskText(path, text, origins.get(path))).split('\n');
    // An untouched file that keeps the old form elsewhere too was not meant to be migrated.
    const others = changed.has(path)
      ? []
      : rows.filter((row, at) => !lines.has(at + 1) && row.length <= MAX_LINE_CHARS);
    const spared = new Set(common.filter(({ pattern }) => others.some((row) => pattern.test(row))).map(({ of }) => of));
    for (const [line, of] of [...lines].sort(([a], [b]) => a - b)) {
      if (!spared.has(of)) leftovers.push({ of, path, line, text: rows[line - 1]?.trim() ?? '' });
    }
  }
  return leftovers;
}

async function sourceTest({ snapshot, settings, diffs }: Surroundings): Promise<(path: string) => boolean> {
  const isIgnored = matchGlobs(settings.ignore);
  const attributeOf = await loadGeneratedAttribute(snapshot, diffs);
  return (path) =>
    !(isIgnored(path) || HISTORY.test(path) || isVendored(path)) &&
    !(attributeOf(path) ?? (isLockFile(path) || isBuildOutput(path)));
}

function searchFile(path: string, text: string, anchors: RegExp, byAnchor: Map<string, Set<Search>>): void {
  const kind = kindOfFile(path);
  let [line, aboveStart, start, end] = [0, 0, 0, -1];
  for (let hit = anchors.exec(text); hit; hit = anchors.exec(text)) {
    const live = byAnchor.get(hit[0]);
    if (!live?.size) continue;
    for (; end < hit.index; line++) {
      [aboveStart, start] = [start, end + 1];
      end = text.indexOf('\n', start);
      if (end === -1) end = text.length;
    }
    if (end - start > MAX_LINE_CHARS) continue;
    const row = text.slice(start, end);
    const inComment = isComment(row);
    for (const search of live) {
      const { form, places } = search;
      if (!form.kinds.has(kind) || form.inComment !== inComment) continue;
      if (!form.parts.every((part) => row.includes(part)) || !form.pattern.test(row)) continue;
      if (form.above !== undefined && form.above !== text.slice(aboveStart, start).trim()) continue;
      if (places.at(-1)?.line !== line || places.at(-1)?.path !== path) places.push({ path, line });
      if (isLeftOnPurpose(search)) live.delete(search);
    }
  }
}
