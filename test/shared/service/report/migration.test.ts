import { markdownReporter } from '../../../../shared/service/report/markdown/markdown-reporter.ts';
import { Screen } from '../../../../shared/service/report/text/screen.ts';
import { textReporter } from '../../../../shared/service/report/text/text-reporter.ts';
import { file, NOW, quote, review, unreadFile } from './fixtures.ts';

const text = textReporter(new Screen({ color: false, width: Infinity }), () => NOW);
const migration = {
  files: [
    { ...file('Small.java'), handLines: 1 },
    { ...unreadFile('Large.java', 'cap'), handLines: 40 },
    { ...file('Routine.java', 'folded'), foldedLines: 4 },
  ],
  edits: [
    {
      before: 'javax',
      after: 'jakarta',
      count: 1900,
      files: 400,
      shown: 3,
      leftovers: [1, 2, 3, 4, 5].map((line) => ({ path: 'Old.java', line })),
      variants: [{ before: 'javax', after: 'jakata', places: [{ path: 'Slip.java', line: 7 }] }],
    },
    { before: 'public', after: '', count: 3, files: 3, shown: 1, leftovers: [], variants: [] },
  ],
};

test('a migration reads as hand edits, then what may be slips, then each repeated edit', () => {
  const expected = `Edits made by hand
  Large.java: 40 lines, not read
  Small.java: 1 line

Rare edits and leftovers
  javax → jakata, where others have jakarta: Slip.java:7
  javax remains at Old.java:1, Old.java:2, Old.java:3, Old.java:4 and 1 more

Repeated edits
  javax → jakarta: 1,900 times in 400 files, 3 read
  public → nothing: 3 times in 3 files, 1 read`;
  expect(text.review(review(migration))).toContain(expected);
  expect(text.quote(quote(migration))).toContain(expected.slice(0, expected.indexOf(', 3 read')));
  expect(markdownReporter(() => NOW).review(review(migration))).toContain('- `javax` → `jakarta`: 1,900 times');
});

test('a review that the cap ended says what finishing would cost, even when it requests changes', () => {
  expect(text.review(review({ ...migration, costToFinishCents: 300 }))).toContain(
    'Read only the rest, for about $3.00: winnow review resubmit r7f3a9c2 --max-cost 4.70',
  );
});
