// Every issue here is model-written.
import { readFileSync } from 'node:fs';

const described = (category, path, text) => {
  const [title, ...body] = text.split(': ');
  return { category, path, title, body: body.join(': ') };
};

/** `names` pairs share an identifier; `words` pairs share none, and mostly differ in language too. */
export const PAIRS = readFileSync('bench/recall-cases.tsv', 'utf8')
  .trim()
  .split('\n')
  .slice(1)
  .map((line) => {
    const [kind, category, path, issue, otherPath, paraphrase] = line.split('\t');
    return { kind, issue: described(category, path, issue), query: described(category, otherPath, paraphrase) };
  });

const NOUNS = `user order invoice cart session token document payment report profile message coupon account product
  comment upload queue team export refund stock feed page file job`.split(/\s+/);
const VERBS = 'load save update find send parse build check merge delete'.split(' ');

/** Problems that no pair has, told in the pairs' vocabulary. N is a noun and F a function's name. */
const OTHER_PROBLEMS = [
  ['bug', 'Arguments to F are swapped: The N id is passed where the name is expected, so the wrong row is returned.'],
  ['bug', 'Condition in F is inverted: An active N is skipped and a disabled one is processed.'],
  ['bug', 'Missing break in F: The switch falls through, and a pending N is handled as cancelled.'],
  ['bug', 'F mixes seconds and milliseconds: The N expires a thousand times too early.'],
  ['bug', 'F returns 200 for a created N: Callers wait for 201 and a Location header.'],
  ['bug', 'Case-sensitive match in F: A N whose email has capitals is never found.'],
  ['bug', 'F includes soft-deleted rows: The query has no filter on deleted_at, so a removed N shows in the list.'],
  ['bug', 'Shadowed variable in F: The inner N hides the outer one, which is never assigned.'],
  ['bug', 'F does not handle the new N status: The enum gained a value that reaches the default branch.'],
  ['security', 'F has no CSRF protection: A form on another site can change the N of a signed-in user.'],
  ['security', 'Mass assignment in F: The request body is spread into the N, so a caller can set its role.'],
  ['security', 'N cookie lacks HttpOnly: F sets it without flags, and scripts on the page can read it.'],
  ['performance', 'F awaits independent calls in turn: Each N could be requested in parallel.'],
  ['performance', 'F renders on every keystroke: The N list is rebuilt because its props are a new object each time.'],
  ['architecture', 'F duplicates the N validation: The same rules exist in the service and will drift apart.'],
  ['rule', 'F shows untranslated text: The rules require every N label to come from the message catalogue.'],
];

export function distractors(count) {
  return Array.from({ length: count }, (_, at) => {
    const [category, text] = OTHER_PROBLEMS[at % OTHER_PROBLEMS.length];
    const noun = NOUNS[at % NOUNS.length];
    const verb = VERBS[Math.floor(at / 7) % VERBS.length];
    const name = `${verb}${noun[0].toUpperCase()}${noun.slice(1)}`;
    return described(category, `src/${noun}s/${verb}.ts`, text.replace(/\bF\b/g, name).replace(/\bN\b/g, noun));
  });
}
