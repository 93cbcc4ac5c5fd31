import { nameOf } from '../diff/paths.ts';

export const SETTINGS_FILE = '.winnow.yml';
export const RULE_FILE_NAMES = ['CLAUDE.md', 'AGENTS.md', 'REVIEW.md'];

/** The misnamed file is read only to warn about it. */
export const ROOT_RULE_FILES = [SETTINGS_FILE, '.winnow.yaml'];
export const FOLDER_RULE_FILES = [...RULE_FILE_NAMES, '.gitattributes'];

/** Whether the file says how a change is judged. */
export function holdsRules(path: string): boolean {
  return ROOT_RULE_FILES.includes(path) || FOLDER_RULE_FILES.includes(nameOf(path));
}

/** The base's files with the rules of its tip, or a change could escape them by starting from an older commit. */
export function withRulesOf<File>(tip: Map<string, File>, base: Map<string, File>): Map<string, File> {
  return new Map([
    ...[...base].filter(([path]) => !holdsRules(path)),
    ...[...tip].filter(([path]) => holdsRules(path)),
  ]);
}
