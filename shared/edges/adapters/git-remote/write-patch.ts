import { WinnowError } from '../../../core/base/errors.ts';
import { MAX_PATCH_BYTES } from '../../../core/base/limits.ts';
import { decodePath } from '../../../core/diff/decode.ts';
import { patchTooLarge } from '../../../core/diff/too-large.ts';
import { SEND_IT_INSTEAD } from './allowance.ts';
import { writeHunks } from './hunks.ts';
import type { ObjectStore } from './object-store.ts';
import { isBinary } from './similarity.ts';
import { type Change, type Entry, isSameType, MODE } from './trees.ts';

const NO_ID = '0'.repeat(40);
const NO_FILE = '/dev/null';
const MAX_FILE_LINES = 3_000_000;
/** The time to look for small edits, before a file is shown as replaced. The last applies once all is spent. */
const SEARCH_MS = { eachFile: 2000, allFiles: 60_000, least: 20 };

/** As `git diff --full-index` writes it. Attributes are not applied, so a change cannot mark its source as binary. */
export async function writePatch(store: ObjectStore, changes: Change[]): Promise<Buffer> {
  const sections: Buffer[] = [];
  const searchUntil = Date.now() + SEARCH_MS.allFiles;
  let bytes = 0;
  for (const change of changes.toSorted((a, b) => (pathOf(a) < pathOf(b) ? -1 : 1)).flatMap(splitTypeChange)) {
    const timeout = Date.now() < searchUntil ? SEARCH_MS.eachFile : SEARCH_MS.least;
    const section = writeHeader(change) + (await writeBody(store, change, timeout));
    bytes += section.length;
    if (bytes > MAX_PATCH_BYTES) throw patchTooLarge();
    sections.push(Buffer.from(section, 'latin1'));
  }
  return Buffer.concat(sections);
}

export function pathOf({ before, after }: Change): string {
  return (after ?? before)?.path ?? '';
}

function splitTypeChange(change: Change): Change[] {
  const { before, after } = change;
  return before && after && !isSameType(before, after) ? [{ before }, { after }] : [change];
}

function writeHeader(change: Change): string {
  const { before, after, similarity } = change;
  const path = pathOf(change);
  const oldPath = before?.path ?? path;
  const lines = [`diff --git ${quote(`a/${oldPath}`)} ${quote(`b/${path}`)}`];
  if (!before) lines.push(`new file mode ${after?.mode}`);
  else if (!after) lines.push(`deleted file mode ${before.mode}`);
  else if (before.mode !== after.mode) lines.push(`old mode ${before.mode}`, `new mode ${after.mode}`);
  if (similarity !== undefined) {
    lines.push(`similarity index ${similarity}%`, `rename from ${quote(oldPath)}`, `rename to ${quote(path)}`);
  }
  if (before?.id !== after?.id) {
    const mode = before?.mode === after?.mode ? ` ${after?.mode}` : '';
    lines.push(`index ${before?.id ?? NO_ID}..${after?.id ?? NO_ID}${mode}`);
  }
  return `${lines.join('\n')}\n`;
}

async function writeBody(store: ObjectStore, change: Change, timeout: number): Promise<string> {
  const { before, after } = change;
  if (before?.id === after?.id) return '';
  const oldBytes = await contentOf(store, before);
  const newBytes = await contentOf(store, after);
  if (oldBytes.length + newBytes.length === 0) return '';
  const oldName = before ? quote(`a/${before.path}`) : NO_FILE;
  const newName = after ? quote(`b/${after.path}`) : NO_FILE;
  if (isBinary(oldBytes) || isBinary(newBytes)) return `Binary files ${oldName} and ${newName} differ\n`;
  if (Math.abs(oldBytes.length - newBytes.length) > MAX_PATCH_BYTES) throw patchTooLarge();
  if (isTooLong(oldBytes) || isTooLong(newBytes)) {
    const name = JSON.stringify(decodePath(pathOf(change)));
    throw new WinnowError('too_large', `${name} is too large to compare on the server. ${SEND_IT_INSTEAD}`);
  }
  const ended = (name: string): string => (name.includes(' ') ? `${name}\t\n` : `${name}\n`);
  const hunks = writeHunks(oldBytes.toString('latin1'), newBytes.toString('latin1'), timeout);
  return `--- ${ended(oldName)}+++ ${ended(newName)}${hunks}`;
}

async function contentOf(store: ObjectStore, entry: Entry | undefined): Promise<Buffer> {
  if (!entry) return Buffer.alloc(0);
  return entry.mode === MODE.submodule ? Buffer.from(`Subproject commit ${entry.id}\n`) : store.read(entry.id);
}

function isTooLong(bytes: Buffer): boolean {
  if (bytes.length > MAX_PATCH_BYTES) return true;
  let lines = 0;
  for (let at = bytes.indexOf(10); at >= 0 && lines <= MAX_FILE_LINES; at = bytes.indexOf(10, at + 1)) lines++;
  return lines > MAX_FILE_LINES;
}

function quote(name: string): string {
  const escaped = name.replace(/["\\]|[^ -~]/g, (character) =>
    '"\\'.includes(character) ? `\\${character}` : `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`,
  );
  return escaped === name ? name : `"${escaped}"`;
}
