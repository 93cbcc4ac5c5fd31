import type { Hunk } from '../../core/diff/file-diff.ts';
import { MASK } from '../../core/secrets/secret.ts';
import { pairImports, splitImports } from './imports.ts';
import { ownerOf } from './owners.ts';
import type { Looseness } from './spacing.ts';
import { editsBetween, isTractable, type TokenEdit, tokenlessEdit } from './token-edits.ts';
import type { Row } from './tokens.ts';

/** A run of changed lines: `hunk.lines.slice(from, to)`. */
export interface Block {
  hunk: Hunk;
  from: number;
  to: number;
}

/** The smallest thing that is shown or folded: one block, or all the blocks between which an import moved. */
export interface Site {
  path: string;
  blocks: Block[];
  edits: TokenEdit[];
  /** False if `edits` do not fully describe the site, which is then always shown. */
  isUnderstood: boolean;
}

interface Draft {
  block: Block;
  removed: Row[];
  added: Row[];
  line: number;
  /** The lines of the base in the block's hunk, and how many of them come before the block. */
  base: { lines: string[]; before: number };
  isLoose: boolean;
  site: Site;
}

interface Statement {
  rows: Row[];
  draft: Draft;
}

/** How many lines above an edit are searched for the name that it belongs to. */
const LINES_IN_SIGHT = 30;

export const linesOf = ({ blocks }: Site): number => blocks.reduce((sum, { from, to }) => sum + to - from, 0);

/** Reduces each changed block of a file to token edits. */
export function findSites(path: string, hunks: Hunk[], isLoose: Looseness): Site[] {
  const drafts = hunks.flatMap((hunk) => draftsOf(path, hunk, isLoose));
  const draftOf = new Map(drafts.map((draft) => [draft.block, draft]));
  const [oldImports, newImports]: [Statement[], Statement[]] = [[], []];
  for (const draft of drafts) {
    const rows = [...draft.removed, ...draft.added];
    // Two different secrets look the same once masked, so their lines cannot be compared.
    if (!isTractable(rows) || rows.some(({ text }) => text.includes(MASK))) {
      draft.site.isUnderstood = false;
      continue;
    }
    const [old, now] = [splitImports(path, draft.removed), splitImports(path, draft.added)];
    oldImports.push(...old.imports.map((rows) => ({ rows, draft })));
    newImports.push(...now.imports.map((rows) => ({ rows, draft })));
    compare(old.others, now.others, draft);
  }

  const pairs = pairImports(oldImports, newImports);
  for (const old of oldImports) {
    const now = pairs.get(old);
    if (now) join(old.draft.site, now.draft.site, draftOf);
    const count = compare(old.rows, now?.rows ?? [], now?.draft ?? old.draft);
    if (now && count === 0) now.draft.site.edits.push(tokenlessEdit('(an import)', '(moved)', now.draft.line));
  }
  const paired = new Set(pairs.values());
  for (const now of newImports) if (!paired.has(now)) compare([], now.rows, now.draft);

  for (const { site, line, isLoose } of drafts) {
    if (site.edits.length > 0 || !site.isUnderstood) continue;
    if (isLoose) site.edits.push(tokenlessEdit('(spacing)', '(changed)', line));
    else site.isUnderstood = false;
  }
  const sites = [...new Set(drafts.map(({ site }) => site))];
  // If the file as a whole gains or loses a bracket, show the sites to blame, however common their edits are.
  if (sites.reduce((sum, site) => sum + bracketsOpened(site), 0) !== 0) {
    for (const site of sites) if (bracketsOpened(site) !== 0) site.isUnderstood = false;
  }
  return sites;
}

function bracketsOpened({ edits }: Site): number {
  const depth = (text: string): number => (text.match(/[([{]/g)?.length ?? 0) - (text.match(/[)\]}]/g)?.length ?? 0);
  return edits.reduce((sum, edit) => sum + depth(edit.after) - depth(edit.before), 0);
}

/** @returns The number of edits that it adds to the site. */
function compare(removed: Row[], added: Row[], draft: Draft): number | undefined {
  const { site, isLoose, line } = draft;
  if (removed.length + added.length === 0) return 0;
  const edits = editsBetween(removed, added, isLoose, line);
  // An empty line has no tokens, but adding or removing one is an edit where spacing matters.
  if (edits?.length === 0 && !isLoose && removed.length !== added.length) {
    edits.push(tokenlessEdit('(an empty line)', added.length > removed.length ? '(added)' : '(removed)', line));
  }
  if (edits) site.edits.push(...edits.map((edit) => withOwner(edit, draft)));
  else site.isUnderstood = false;
  return edits?.length;
}

function withOwner(edit: TokenEdit, { site, block, base }: Draft): TokenEdit {
  const end = edit.origin ? edit.origin.row.line - block.hunk.oldStart : base.before;
  const above = (): string[] => base.lines.slice(Math.max(0, end - LINES_IN_SIGHT), end);
  return { ...edit, owner: ownerOf(site.path, edit, above) };
}

function join(a: Site, b: Site, draftOf: Map<Block, Draft>): void {
  if (a === b) return;
  const [kept, merged] = a.blocks.length >= b.blocks.length ? [a, b] : [b, a];
  kept.isUnderstood &&= merged.isUnderstood;
  for (const edit of merged.edits) kept.edits.push(edit);
  for (const block of merged.blocks) {
    kept.blocks.push(block);
    const draft = draftOf.get(block);
    if (draft) draft.site = kept;
  }
}

function draftsOf(path: string, hunk: Hunk, isLoose: Looseness): Draft[] {
  const drafts: Draft[] = [];
  let [oldLine, newLine, above] = [hunk.oldStart, hunk.newStart, ''];
  const lines = hunk.lines.filter((raw) => raw[0] !== '+').map((raw) => raw.slice(1));
  let open: Draft | undefined;
  for (const [index, raw] of hunk.lines.entries()) {
    const text = raw.slice(1);
    if (raw[0] === ' ') open = undefined;
    else if (!open) {
      const block = { hunk, from: index, to: index };
      const site = { path, blocks: [block], edits: [], isUnderstood: true };
      const base = { lines, before: oldLine - hunk.oldStart };
      open = { block, removed: [], added: [], line: newLine, base, isLoose: false, site };
      drafts.push(open);
    }
    if (open) open.block.to++;
    if (raw[0] === '-') open?.removed.push({ text, line: oldLine, above });
    if (raw[0] === '+') open?.added.push({ text, line: newLine, above: '' });
    if (raw[0] !== '-') newLine++;
    if (raw[0] !== '+') [oldLine, above] = [oldLine + 1, text];
  }
  for (const draft of drafts) draft.isLoose = isLoose(draft.line, draft.line + Math.max(0, draft.added.length - 1));
  return drafts;
}

export interface Instance {
  edit: TokenEdit;
  site: Site;
}

/** The instances of one edit, in the order of their paths. */
export interface Group {
  before: string;
  after: string;
  instances: Instance[];
  files: number;
}
