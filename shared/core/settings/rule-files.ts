import { decodeText } from '../diff/decode.ts';
import type { FileDiff } from '../diff/file-diff.ts';
import { folderOf, foldersAbove, governingPaths, nameOf, pathsOf } from '../diff/paths.ts';
import { maskText } from '../secrets/mask.ts';
import { RULE_FILE_NAMES } from '../snapshot/base-rules.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';

export interface RuleFile {
  path: string;
  text: string;
}

const MAX_RULE_FILE_CHARS = 12_000;

/** The base's rule files that govern a changed file, outermost first. */
export async function loadRuleFiles(input: {
  snapshot: Snapshot | undefined;
  files: FileDiff[];
}): Promise<{ ruleFiles: RuleFile[]; notes: string[] }> {
  const { snapshot, files } = input;
  const ruleFiles: RuleFile[] = [];
  const notes: string[] = [];
  if (!snapshot) return { ruleFiles, notes };

  const paths = governingPaths(files, RULE_FILE_NAMES);
  const found = await snapshot.read('base', paths);
  const foldersByText = new Map<string, Set<string>>();
  const cut: string[] = [];
  const undecodable: string[] = [];
  for (const path of paths) {
    const bytes = found.get(path);
    if (!bytes) continue;
    const text = decodeText(bytes)?.replace(/\r\n/g, '\n').trim();
    if (text === undefined) undecodable.push(path);
    if (!text) continue;
    // A copy in a sibling folder is kept, since it governs other files.
    const folders = foldersByText.get(text) ?? new Set();
    if (foldersAbove(path).some((folder) => folders.has(folder))) continue;
    foldersByText.set(text, folders.add(folderOf(path)));
    const masked = await maskText(path, text);
    if (masked.length > MAX_RULE_FILE_CHARS) cut.push(path);
    ruleFiles.push({ path, text: shorten(masked) });
  }

  const edited = files.flatMap(pathsOf).filter((path) => RULE_FILE_NAMES.includes(nameOf(path)));
  if (edited.length > 0) notes.push(`This change edits ${list(edited)}. This review followed the base's rules.`);
  if (cut.length > 0) {
    notes.push(`Only the first ${MAX_RULE_FILE_CHARS.toLocaleString('en')} characters of ${list(cut)} were read.`);
  }
  if (undecodable.length > 0) notes.push(`The rules in ${list(undecodable)} were not read. Save them as UTF-8.`);
  return { ruleFiles, notes };
}

/** The rule files in the folders above a path. */
export function ruleFilesFor(ruleFiles: RuleFile[], path: string): RuleFile[] {
  return ruleFiles.filter((ruleFile) => path.startsWith(folderOf(ruleFile.path)));
}

function shorten(text: string): string {
  if (text.length <= MAX_RULE_FILE_CHARS) return text;
  const lineEnd = text.lastIndexOf('\n', MAX_RULE_FILE_CHARS);
  const kept = text.slice(0, lineEnd > MAX_RULE_FILE_CHARS / 2 ? lineEnd : MAX_RULE_FILE_CHARS);
  return `${kept.toWellFormed()}\n[the rest of this file is left out]`;
}

function list(paths: string[]): string {
  return paths.slice(0, 3).join(', ') + (paths.length > 3 ? ` and ${paths.length - 3} more` : '');
}
