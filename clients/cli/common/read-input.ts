import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { messageOf, WinnowError } from '../../../shared/core/base/errors.ts';
import { MAX_PATCH_BYTES, MAX_SETTINGS_BYTES } from '../../../shared/core/base/limits.ts';
import { readAtMost } from '../../../shared/core/base/read-at-most.ts';
import { decodeText, REPLACEMENT } from '../../../shared/core/diff/decode.ts';
import { parsePatch } from '../../../shared/core/diff/parse-patch.ts';
import { parseSettings } from '../../../shared/core/settings/settings.ts';

const MAX_EXPORT_BYTES = 32 * 2 ** 20;

const READ_FAILURES: Record<string, string> = {
  ENOENT: 'there is no such file. Check the path.',
  EISDIR: 'it is a folder. Name a file.',
  EACCES: 'permission was denied. Check who may read it.',
};

/** The bytes of a valid patch, from a file or `-`. They are empty if it changes no file. */
export async function readPatch(file: string): Promise<Uint8Array> {
  if (file === '-' && process.stdin.isTTY) {
    throw new WinnowError('no_input', '--patch - reads a pipe, as in: git diff | winnow review --patch -');
  }
  const bytes = await readInput(file === '-' ? process.stdin : createReadStream(file), MAX_PATCH_BYTES, file);
  if (!bytes) {
    const limit = `${MAX_PATCH_BYTES / 2 ** 20} MB`;
    throw new WinnowError('too_large', `The patch is over the limit of ${limit}. Review it in parts.`);
  }
  return bytes.length > 0 && (await parsePatch(bytes)).length > 0 ? bytes : new Uint8Array();
}

/** The text of a valid settings file. */
export async function readConfig(file: string): Promise<string> {
  const bytes = await readInput(createReadStream(file), MAX_SETTINGS_BYTES, file);
  if (!bytes) {
    throw new WinnowError('too_large', `${file} is over the limit of ${MAX_SETTINGS_BYTES / 1024} KB for settings.`);
  }
  const text = decodeText(bytes);
  if (text === undefined) throw new WinnowError('invalid_settings', `${file} is not text. Save it as YAML in UTF-8.`);
  parseSettings(text, file);
  return text;
}

/** The JSON of a memory export, from a file or `-`. */
export async function readExport(file: string): Promise<unknown> {
  if (file === '-' && process.stdin.isTTY) {
    throw new WinnowError(
      'no_input',
      '- reads a pipe, as in: winnow memory export --repo DIR | winnow memory import -',
    );
  }
  const name = file === '-' ? 'Standard input' : file;
  const bytes = await readInput(file === '-' ? process.stdin : createReadStream(file), MAX_EXPORT_BYTES, file);
  if (!bytes) {
    throw new WinnowError(
      'too_large',
      `${name} is over the limit of ${MAX_EXPORT_BYTES / 2 ** 20} MB. Import it in parts.`,
    );
  }
  const text = decodeText(bytes);
  const refusal = (fault: string): WinnowError =>
    new WinnowError('invalid_request', `${name} is ${fault}. Import the JSON that winnow memory export prints.`);
  if (text === undefined) throw refusal('not text');
  if (text.includes(REPLACEMENT) && !isUtf8(bytes)) throw refusal('not UTF-8');
  if (text.trim() === '') throw refusal('empty');
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser may quote the file, which could be any file, so only the place is passed on.
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    throw refusal(`not valid JSON${position ? ` (line ${text.slice(0, Number(position)).split('\n').length})` : ''}`);
  }
}

/** Undefined if it is over the limit. */
async function readInput(stream: Readable, limit: number, name: string): Promise<Uint8Array | undefined> {
  try {
    return await readAtMost(stream, limit);
  } catch (error) {
    const cause = READ_FAILURES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new WinnowError('unreadable_file', `Cannot read ${name}: ${cause}`, { cause: error });
  }
}
