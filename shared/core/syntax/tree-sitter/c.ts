// Macros defeat any grammar of C, so the proof rests on the preprocessor's tokens. Only boundaries come from a tree.

import { lexC } from './c-lexer.ts';
import { spacedExactly } from './c-macros.ts';
import type { Grammar } from './grammar.ts';
import { spellEscapes } from './rewrites.ts';
import { flatTree, type Mark, oneOf, type Token, type Tree, tokenAt } from './tree.ts';

const PLAIN_STRING = /^"((?:[^"\\]|\\.)*)"$/;
/** Microsoft's inline assembly ends an instruction at the end of a line. */
const ASSEMBLY = /^__?asm$/;

const endsInSpareComma = (tokens: Token[]): boolean =>
  tokens.at(-1)?.type === ',' && !/^[{,\n]$/.test(tokens.at(-2)?.type ?? ',');

function lex(written: string): Tree | { errorLine: number } {
  const lexed = lexC(written);
  if ('errorLine' in lexed) return lexed;
  const exact = spacedExactly(lexed.tokens);
  const tokens: Token[] = [];
  let depth = 0;
  for (const token of lexed.tokens) {
    if (token.directive === undefined) {
      if (token.text === '(') depth++;
      if (token.text === ')' && depth > 0) depth--;
      // Within parentheses, a comma may separate a macro's arguments.
      if (token.text === '}' && depth === 0 && endsInSpareComma(tokens)) tokens.pop();
    }
    if (exact.has(token) && token.isSpaced) tokens.push(tokenAt(token, ' '));
    const mayJoin = token.type === 'string' && !exact.has(token) && (token.directive ?? 'define') === 'define';
    const body = mayJoin ? PLAIN_STRING.exec(token.text)?.[1] : undefined;
    const last = tokens.at(-1);
    if (body === undefined) tokens.push(token);
    else if (last?.type === 'plain string') last.text += spellEscapes(body);
    else tokens.push(tokenAt(token, 'plain string', spellEscapes(body)));
  }
  return flatTree(lexed.source, tokens, lexed.comments);
}

function marks({ source, tokens, comments }: Tree): Mark[] {
  const hasAssembly = tokens.some(
    ({ text }, index) => ASSEMBLY.test(text) && !/^\(|volatile/.test(tokens[index + 1]?.text ?? ''),
  );
  if (hasAssembly) return [{ at: 0, text: source }];
  // Compilers take this comment as leave to fall through.
  return comments.filter(({ text }) => /falls?[ -]?thr/i.test(text)).map(({ start }) => ({ at: start, text: 'falls' }));
}

export const c: Grammar = {
  name: 'c',
  reportsErrors: false,
  definitions: oneOf('function_definition type_definition'),
  verbatim: new Set(),
  lex,
  marks,
  isDirective: ({ text }) => /cppcheck-suppress|coverity ?\[/.test(text),
  rules: {},
};

/** C++ has the tokens of C, and more to split a file at. */
export const cpp: Grammar = {
  ...c,
  name: 'cpp',
  definitions: oneOf('function_definition type_definition class_specifier'),
  decorators: oneOf('template template_parameter_list requires_clause'),
};
