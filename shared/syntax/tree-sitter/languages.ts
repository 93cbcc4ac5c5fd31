import type { Language } from '../language.ts';
import type { Grammar } from './grammar.ts';
import { python } from './python.ts';

const EXTENSIONS: [Grammar, string][] = [[python, 'py pyi pyw']];

function languageOf(grammar: Grammar): Language {
  return {
    reportsErrors: grammar.reportsErrors,
    parse: async (text) => (await import('./parse.ts')).parse(text, grammar),
  };
}

const BY_EXTENSION = new Map(
  EXTENSIONS.flatMap(([grammar, extensions]) => {
    const language = languageOf(grammar);
    return extensions.split(' ').map((extension) => [extension, language] as const);
  }),
);

export function treeSitterLanguageFor(path: string): Language | undefined {
  return BY_EXTENSION.get(/\.(\w+)$/.exec(path)?.[1] ?? '');
}
