import type { Category } from '../../../core/review/issue.ts';

/** What is compared of an issue, a dismissal or a candidate. */
export interface Described {
  path: string;
  category: Category;
  title: string;
  body: string;
}

const MAX_TITLE_LENGTH = 200;
const MAX_BODY_LENGTH = 800;
const MAX_TERM_LENGTH = 40;

const STOP_WORDS = new Set(
  `a about after again all also an and another any are as at be because been before being both but by can cannot could
  did do does doesn each even every for from had has have here how however if in instead into is isn it its just may
  might more must no nor not now of off on once one only or other our out over own same should since so some still such
  than that the their them then there these they this those though through to too two under until up use used uses using
  very via was we were what when whenever where whether which while who whose will with without would yet you`.split(
    /\s+/,
  ),
);

const IDENTIFIER = /[\p{L}\p{N}]+(?:_+[\p{L}\p{N}]+)*/gu;
/** The words of `parseHTTPReply2`: parse, HTTP, Reply2. Scripts without case stay whole. */
const WORD = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})\p{N}*|\p{Lu}?[\p{Ll}\p{N}]+|[\p{Lo}\p{Lm}]+/gu;

/** The text that is embedded. It has no path, since the same mistake in another folder is as near. */
export function wordingOf({ title, body }: Pick<Described, 'title' | 'body'>): string {
  return `${title.slice(0, MAX_TITLE_LENGTH)}\n${body.slice(0, MAX_BODY_LENGTH)}`.toWellFormed();
}

/** With repeats. The title counts twice, and of the path only the file's name and its folder count. */
export function termsOf(described: Described): string[] {
  const place = described.path
    .replace(/\.\w+$/, '')
    .split('/')
    .slice(-2)
    .join(' ');
  const title = described.title.slice(0, MAX_TITLE_LENGTH);
  return [`#${described.category}`, ...termsIn(`${title} ${wordingOf(described)} ${place.slice(-MAX_TITLE_LENGTH)}`)];
}

/** An identifier gives its words and also itself, spelled the same for `userId` and `user_id`. */
export function termsIn(text: string): string[] {
  const terms: string[] = [];
  for (const identifier of text.match(IDENTIFIER) ?? []) {
    const words = (identifier.match(WORD) ?? []).map((word) => word.toLowerCase());
    if (words.length > 1) terms.push(stem(words.join('')));
    for (const word of words) if (word.length > 1 && !STOP_WORDS.has(word)) terms.push(stem(word));
  }
  return terms.filter((term) => term.length <= MAX_TERM_LENGTH);
}

/** Makes one term of `validate`, `validates`, `validated` and `validation`. It need not be a word. */
function stem(word: string): string {
  return word
    .replace(/(?<=..)ie[sd]$/, 'y')
    .replace(/(?<=..[^su])s$/, '')
    .replace(/(?<=...)(?:ing|ed|(?<=[st])ion)$|(?<=.....)ly$/, '')
    .replace(/(?<=..)([^s\d])\1$/, '$1')
    .replace(/(?<=...)e$/, '');
}
