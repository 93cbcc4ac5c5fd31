import { WinnowError } from '../base/errors.ts';
import { decodeText } from '../diff/decode.ts';
import { type FileDiff, numberLines } from '../diff/file-diff.ts';
import { pathsOf } from '../diff/paths.ts';
import type { Finding } from '../review/issue.ts';
import { maskText } from '../secrets/mask.ts';
import { SETTINGS_FILE } from '../snapshot/base-rules.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { matchGlobs } from './globs.ts';
import { Settings } from './schema.ts';
import { parseSettings } from './settings.ts';
import { compileWatchRules } from './watch-rules.ts';

const MISNAMED_FILE = '.winnow.yaml';
const BASE_NAME = `The base's ${SETTINGS_FILE}`;

interface SettingsInput {
  snapshot: Snapshot | undefined;
  files: FileDiff[];
  override: string | undefined;
  /** Throws for a model that cannot be used here, which makes settings that name it invalid. */
  checkModel?: (model: string) => unknown;
}

export interface LoadedSettings {
  settings: Settings;
  notes: string[];
  /** About the settings that the change itself brings. */
  findings: Finding[];
  /** Whether the base's settings are broken and the change edits them, so that the defaults were used. */
  isRepair: boolean;
}

/** Settings come from the base side, so that a change cannot rewrite the rules that judge it. */
export async function loadSettings(input: SettingsInput): Promise<LoadedSettings> {
  const { snapshot, files, override } = input;
  const isEdited = files.some((file) => pathsOf(file).includes(SETTINGS_FILE));
  const findings = await checkHead(input);
  const loaded = (settings: Settings, used: string, ...notes: string[]): LoadedSettings => {
    const edits = `This change edits ${SETTINGS_FILE}. Its settings apply once it is merged; this review used ${used}.`;
    return { settings, findings, isRepair: false, notes: [...(isEdited ? [edits] : []), ...notes] };
  };
  if (override !== undefined) return loaded(await parse(override, 'The --config file'), 'those of --config');

  const found = await snapshot?.read('base', [SETTINGS_FILE, MISNAMED_FILE]);
  const bytes = found?.get(SETTINGS_FILE);
  if (!bytes) {
    const misnamed = found?.has(MISNAMED_FILE) ? [`${MISNAMED_FILE} was not read. Rename it to ${SETTINGS_FILE}.`] : [];
    return loaded(Settings.parse({}), 'the defaults', ...misnamed);
  }
  // Outside a repair, a model with no price stops only the reviews that would use it.
  const base = await tryParse(decodeText(bytes), BASE_NAME, isEdited ? input.checkModel : undefined);
  if (!(base instanceof WinnowError)) return loaded(base, "the base's");
  if (isEdited)
    return { ...loaded(Settings.parse({}), 'the defaults', await maskText('', base.message)), isRepair: true };
  const fix = `A change that mends ${SETTINGS_FILE} can be reviewed. Until it is merged, --config FILE overrides it.`;
  throw new WinnowError(base.code, `${base.message} ${fix}`, { cause: base });
}

/** Once merged, broken settings would stop every review. */
async function checkHead({ snapshot, files, checkModel }: SettingsInput): Promise<Finding[]> {
  const file = files.find(({ path, status }) => path === SETTINGS_FILE && status !== 'deleted');
  if (!file || (!snapshot && file.status !== 'added')) return [];
  const added = file.hunks.flatMap(numberLines).filter(({ kind }) => kind === 'added');
  const bytes = (await snapshot?.read('head', [SETTINGS_FILE]))?.get(SETTINGS_FILE);
  const text = snapshot ? bytes && decodeText(bytes) : added.map((line) => line.text).join('\n');
  const head = await tryParse(text, SETTINGS_FILE, checkModel);
  if (!(head instanceof WinnowError)) return [];
  const line = added[0]?.newLine ?? file.hunks[0]?.newStart ?? 1;
  return [
    {
      severity: 'high',
      category: 'bug',
      source: 'check',
      check: 'settings',
      path: SETTINGS_FILE,
      side: 'new',
      startLine: line,
      endLine: line,
      title: `${SETTINGS_FILE} is not valid`,
      body: await maskText('', `${head.message} Once it is merged, no other change can be reviewed.`),
      fix: null,
    },
  ];
}

async function tryParse(
  text: string | undefined,
  name: string,
  checkModel?: SettingsInput['checkModel'],
): Promise<Settings | WinnowError> {
  if (text === undefined) return new WinnowError('invalid_settings', `${name} is not a text file. Save it as UTF-8.`);
  try {
    const settings = await parse(text, name);
    for (const model of Object.values(settings.models)) checkModel?.(model);
    return settings;
  } catch (error) {
    if (error instanceof WinnowError) return error;
    throw error;
  }
}

async function parse(text: string, name: string): Promise<Settings> {
  const settings = parseSettings(text, name);
  await compileWatchRules(settings.rules, name);
  // A glob can be refused too.
  matchGlobs([...settings.ignore, ...settings.critical, ...settings.requireHuman]);
  return settings;
}
