import { treeSitterLanguageFor } from '../../../../../shared/core/syntax/tree-sitter/languages.ts';

export const parse = (extension, text) => treeSitterLanguageFor(`a.${extension}`).parse(text, `a.${extension}`);

export async function syntaxOf(extension, text) {
  const syntax = await parse(extension, text);
  if (!syntax.code) throw new Error(`${JSON.stringify(syntax)} in:\n${text}`);
  return syntax;
}

/** What changed between two texts, both of which must parse. */
export async function difference(extension, before, after) {
  const [a, b] = [await syntaxOf(extension, before), await syntaxOf(extension, after)];
  if (a.code !== b.code) return 'code';
  return a.comments === b.comments ? 'formatting' : 'comments';
}

/** @param pairs For each kind of difference, rows of a name and two texts. */
export function testPairs(extension, pairs, wrap = (text) => text) {
  for (const [kind, rows] of Object.entries(pairs)) {
    test.each(rows)(`.${extension} differs in ${kind}: %s`, async (_, before, after) => {
      expect(await difference(extension, wrap(before), wrap(after))).toBe(kind);
    });
  }
}
