import type { Language } from './common/language.ts';
import { javascript } from './javascript/javascript.ts';
import { json } from './json.ts';
import { treeSitterLanguageFor } from './tree-sitter/languages.ts';
import { yaml } from './yaml.ts';

const LANGUAGES: Array<{ files: RegExp; language: Language }> = [
  { files: /\.(?:[cm]?[jt]s|[jt]sx)$/, language: javascript },
  { files: /\.(?:jsonc?|webmanifest|code-workspace)$|(?:^|\/)\.(?:babelrc|swcrc|jshintrc)$/, language: json },
  { files: /\.ya?ml$/, language: yaml },
];

export function languageFor(path: string): Language | undefined {
  return LANGUAGES.find(({ files }) => files.test(path))?.language ?? treeSitterLanguageFor(path);
}
