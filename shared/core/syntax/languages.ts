import type { Language } from './common/language.ts';
import { treeSitterLanguageFor } from './tree-sitter/languages.ts';

function lazily(load: () => Promise<Language>): Language {
  return {
    reportsErrors: true,
    parse: async (text, path) => (await load()).parse(text, path),
  };
}

const LANGUAGES: Array<{ files: RegExp; language: Language }> = [
  {
    files: /\.(?:[cm]?[jt]s|[jt]sx)$/,
    language: lazily(async () => (await import('./javascript/javascript.ts')).javascript),
  },
  {
    files: /\.(?:jsonc?|webmanifest|code-workspace)$|(?:^|\/)\.(?:babelrc|swcrc|jshintrc)$/,
    language: lazily(async () => (await import('./json.ts')).json),
  },
  { files: /\.ya?ml$/, language: lazily(async () => (await import('./yaml.ts')).yaml) },
];

/** No parser is loaded until a text is parsed. */
export function languageFor(path: string): Language | undefined {
  return LANGUAGES.find(({ files }) => files.test(path))?.language ?? treeSitterLanguageFor(path);
}
