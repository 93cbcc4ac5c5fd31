// Where the preprocessor can see spacing: `#x` turns an argument into a string, with the spaces between its tokens.
import type { CToken } from './c-lexer.ts';

/** Macros from other files cannot be inspected, so their names must suggest whether they quote an argument. */
const QUOTING_NAME = /stringi?[fz]|stringis|^_*(\w+_)?(x?str|to_?str(ing)?|quote)\d?_*$/i;
/** These quote an argument only to report on it. */
const REPORTING_NAME = /ASSERT|EXPECT|CHECK|REQUIRE|VERIFY/;
const isMacroName = (name: string): boolean => name === name.toUpperCase() || /stringi?[fz]|^_*x?str$/.test(name);

interface Macro {
  name: string;
  body: CToken[];
}

function macrosOf(tokens: CToken[]): Macro[] {
  const macros: Macro[] = [];
  tokens.forEach((token, index) => {
    if (token.directive !== 'define' || tokens[index - 1]?.directive !== 'define') return;
    if (tokens[index - 2]?.directive === '') macros.push({ name: token.text, body: [] });
    else macros.at(-1)?.body.push(token);
  });
  return macros;
}

/** The names whose arguments may be quoted, directly or through other macros. */
function quotingNames(tokens: CToken[], macros: Macro[]): Set<string> {
  const texts = new Set<string>();
  for (const { text } of tokens) if (text.length > 2) texts.add(text);
  const names = new Set([...texts].filter((text) => text.length < 80 && QUOTING_NAME.test(text) && isMacroName(text)));
  const users = new Map<string, string[]>();
  for (const { name, body } of macros) {
    for (const { text } of body) {
      if (text === '#' || text === '%:') names.add(name);
      if (!users.get(text)?.push(name)) users.set(text, [name]);
    }
  }
  for (const name of names) for (const user of users.get(name) ?? []) names.add(user);
  return names;
}

/** The tokens within the parentheses that follow a wanted name, but for the first. */
function argumentsOf(tokens: CToken[], isWanted: (name: string) => boolean): { token: CToken; isByComma: boolean }[] {
  const found: { token: CToken; isByComma: boolean }[] = [];
  let depth = 0;
  let opening: CToken | undefined;
  tokens.forEach((token, index) => {
    const before = tokens[index - 1];
    if (depth > 0) {
      const isByComma = depth === 1 && (token.text === ',' || before?.text === ',');
      if (token.text === '(') depth++;
      if (token.text === ')') depth--;
      if (depth > 0 && before !== opening) found.push({ token, isByComma });
    } else if (token.text === '(' && before?.type === 'name' && isWanted(before.text)) {
      const isDefinition = token.directive === 'define' && tokens[index - 3]?.directive === '';
      depth = isDefinition ? 0 : 1;
      opening = token;
    }
  });
  return found;
}

/** The tokens before which a space, or the lack of one, has meaning or may have. */
export function spacedExactly(tokens: CToken[]): Set<CToken> {
  const macros = macrosOf(tokens);
  const quoting = quotingNames(tokens, macros);
  const exact = new Set(argumentsOf(tokens, (name) => quoting.has(name)).map(({ token }) => token));

  const quoted = new Set(
    tokens
      .filter((token, index) => exact.has(token) || quoting.has(tokens[index - 2]?.text ?? ''))
      .map(({ text }) => text),
  );
  for (const { name, body } of macros) {
    // `#define F (x)` takes no argument.
    if (body[0]?.text === '(') exact.add(body[0]);
    if (quoted.has(name)) for (const token of body.slice(1)) exact.add(token);
  }

  const defined = new Set(macros.map(({ name }) => name));
  const isUnknown = (name: string): boolean =>
    /^[A-Z_][A-Z\d_]+$/.test(name) && !defined.has(name) && !REPORTING_NAME.test(name);
  for (const { token, isByComma } of argumentsOf(tokens, isUnknown)) if (!isByComma) exact.add(token);

  tokens.forEach((token, index) => {
    const isText = token.directive !== undefined && /^(error|warning|include)/.test(token.directive);
    if (isText && tokens[index - 2]?.directive === token.directive) exact.add(token);
  });
  return exact;
}
