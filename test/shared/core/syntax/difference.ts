import { languageFor } from '../../../../shared/core/syntax/languages.ts';

export const parse = (path, text) => languageFor(path).parse(text, path);

/** Compares the forms themselves, with none of triage's guesses in the way. */
export async function difference(path, before, after) {
  const [a, b] = [await parse(path, before), await parse(path, after)];
  if (a.code === undefined || b.code === undefined) return 'unparsed';
  if (a.code !== b.code) return 'code';
  return a.comments === b.comments ? 'formatting' : 'comments';
}
