import type { Language } from '../common/language.ts';
import { c, cpp } from './c.ts';
import { cSharp } from './c-sharp.ts';
import { css } from './css.ts';
import { go } from './go.ts';
import type { Grammar } from './grammar.ts';
import { java } from './java.ts';
import { php } from './php.ts';
import { python } from './python.ts';
import { ruby } from './ruby.ts';
import { rust } from './rust.ts';

const EXTENSIONS: [Grammar, string][] = [
  [c, 'c'],
  [cpp, 'h cc cpp cxx hh hpp hxx'],
  [cSharp, 'cs'],
  [css, 'css'],
  [go, 'go'],
  [java, 'java'],
  [php, 'php'],
  [python, 'py pyi pyw'],
  [ruby, 'rb rake gemspec'],
  [rust, 'rs'],
];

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
