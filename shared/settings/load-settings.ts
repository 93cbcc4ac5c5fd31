import { decodeText } from '../diff/decode.ts';
import type { FileDiff } from '../diff/file-diff.ts';
import { WinnowError } from '../errors.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { pathsOf } from './base-files.ts';
import { SETTINGS_FILE, Settings } from './schema.ts';
import { compileWatchRules } from './watch-rules.ts';

const MISNAMED_FILE = '.winnow.yaml';

/** Settings come from the base side, so that a change cannot rewrite the rules that judge it. */
export async function loadSettings(input: {
  snapshot: Snapshot | undefined;
  files: FileDiff[];
  override: string | undefined;
}): Promise<{ settings: Settings; notes: string[] }> {
  const { snapshot, files, override } = input;
  const notes: string[] = [];
  if (files.some((file) => pathsOf(file).includes(SETTINGS_FILE))) {
    const used = override !== undefined ? 'those of --config' : snapshot ? "the base's" : 'the defaults';
    notes.push(`This change edits ${SETTINGS_FILE}. Its settings apply once it is merged; this review used ${used}.`);
  }
  if (override !== undefined) return { settings: await parse(override, 'The --config file'), notes };

  const found = await snapshot?.read('base', [SETTINGS_FILE, MISNAMED_FILE]);
  const bytes = found?.get(SETTINGS_FILE);
  if (bytes) return { settings: await parseBase(bytes), notes };
  if (found?.has(MISNAMED_FILE)) notes.push(`${MISNAMED_FILE} was not read. Rename it to ${SETTINGS_FILE}.`);
  return { settings: Settings.parse({}), notes };
}

async function parseBase(bytes: Uint8Array): Promise<Settings> {
  const name = `The base's ${SETTINGS_FILE}`;
  try {
    const text = await decodeText(bytes);
    if (text === undefined) throw new WinnowError('invalid_settings', `${name} is not text. Save it as UTF-8.`);
    return await parse(text, name);
  } catch (cause) {
    if (!(cause instanceof WinnowError)) throw cause;
    throw new WinnowError(cause.code, `${cause.message} Until the fix is merged, --config FILE overrides it.`, {
      cause,
    });
  }
}

async function parse(text: string, name: string): Promise<Settings> {
  // Most repositories have no settings, and so never load the YAML parser.
  const { parseSettings } = await import('./settings.ts');
  const settings = parseSettings(text, name);
  await compileWatchRules(settings.rules, name);
  return settings;
}
