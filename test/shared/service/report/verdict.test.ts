import { markdownReporter } from '../../../../shared/service/report/markdown/markdown-reporter.ts';
import { nextSteps } from '../../../../shared/service/report/next-steps.ts';
import { describeScope } from '../../../../shared/service/report/scope.ts';
import { Screen } from '../../../../shared/service/report/text/screen.ts';
import { textReporter } from '../../../../shared/service/report/text/text-reporter.ts';
import { tally } from '../../../../shared/service/report/verdict.ts';
import { declined, file, issue, iteration, NOW, note, review, signedOff, unreadFile } from './fixtures.ts';

const BASE = { baseCommit: 'a'.repeat(40) };
const COMMITS = { ...BASE, headCommit: 'b'.repeat(40) };
const from = (mode, fields = {}) => ({ origin: { dir: '/shop', mode, ...fields } });
const approved = (result = {}, fields = {}) =>
  review({ assessment: 'approve', issues: [], ...result }, { state: 'approved', ...fields });
const held = (files, fields = {}) =>
  review({ assessment: 'needs_discussion', complete: false, issues: [], files }, fields);
const commands = (given) => nextSteps(given).map(({ command }) => command);

test.each([
  ['Staged changes on top of aaaaaaaa', { ...BASE, ...from('staged') }],
  ['Unstaged changes on top of aaaaaaaa (mode chosen by auto)', { ...BASE, ...from('unstaged', { auto: true }) }],
  ["The branch's commits and uncommitted changes on top of aaaaaaaa", { ...BASE, ...from('all') }],
  ['Branch at bbbbbbbb against aaaaaaaa of main', { ...COMMITS, ...from('branch', { base: 'main' }) }],
  ['Range aaaaaaaa..bbbbbbbb', { ...COMMITS, ...from('range', { range: Object.values(COMMITS).join('..') }) }],
  [
    'Range aaaaaaaa..main (aaaaaaaa..bbbbbbbb)',
    { ...COMMITS, ...from('range', { range: `${BASE.baseCommit}..main` }) },
  ],
  ['Commit bbbbbbbb against aaaaaaaa', { ...COMMITS, origin: null }],
  ['A patch that names no commit', { origin: null }],
])('a scope reads "%s"', (scope, fields) => {
  expect(describeScope(review({}, fields))).toBe(scope);
});

test('a review whose commit is not known yet is not called a patch', () => {
  expect(describeScope(review(null, { state: 'under_review', origin: null }))).toBeNull();
});

describe.each([
  ['text', textReporter(new Screen({ color: false, width: Infinity }), () => NOW)],
  ['Markdown', markdownReporter(() => NOW)],
])('in %s', (_, reporter) => {
  const shows = (given, ...texts) => {
    for (const report of [reporter.review(given), reporter.status(given, [iteration()])]) {
      for (const text of texts) expect(report).toContain(text);
    }
  };

  test('an approval says what it left out, and how to cover that', () => {
    const leftOut = { commits: 2, files: 5, paths: ['a', 'b', 'c', 'd', 'e'] };
    shows(
      approved({}, { ...BASE, ...from('staged', { leftOut }) }),
      'Staged changes on top of aaaaaaaa',
      'Left out: 2 commits of the branch, and uncommitted changes to 5 files (a, b, c and 2 more)',
      'winnow review --mode all',
    );
  });

  test('a review of some paths says what it found in them', () => {
    shows(
      held([file('a'), unreadFile('b', 'outside_paths')]),
      'no issue in the files asked for, 1 file outside the paths',
      'Limited to the paths asked for',
      '--no-paths',
    );
  });

  test('an approval counts and lists a declined finding', () => {
    shows(approved({ declined: [declined()] }), '1 declined finding', 'rounded twice', 'Declined: The difference is');
  });

  test('a reopened issue gives the old reason', () => {
    const issues = [issue({ lapsed: note('A dummy key') })];
    shows(review({ issues }), 'The code has changed since this was dismissed by maintainer: A dummy key');
  });

  test('a withdrawn issue is neither fixed nor dismissed', () => {
    const report = reporter.review(approved({ issues: [issue({ status: 'withdrawn' })] }, { iteration: 2 }));
    expect(report).toMatch(/0 fixed, 1 withdrawn.*withdrawn.*Its rule was changed or removed/s);
    expect(report).not.toContain('dismissed');
  });

  test('files that need a person say why, and who approved one earlier', () => {
    shows(
      held([
        signedOff(file('pay.js')),
        signedOff(unreadFile('big.sql', 'too_large'), { cause: 'unreadable', second: false }),
        signedOff(file('.winnow.yml'), { cause: 'settings_repair', second: false }),
        signedOff(file('auth.js'), { given: note('Checked') }),
      ]),
      ' 3 files waiting for a person\n',
      'read by the model, but someone other than the author must approve',
      'too large: no model can read it',
      'settings are broken',
      'approved by maintainer: Checked',
      'Have someone other than the author read the files that wait',
    );
  });
});

test('nothing waits once a person has decided', () => {
  expect(tally(approved({ files: [signedOff(file('pay.js'))] }))).toBe('no open issues');
});

test('an unread file that was approved earlier is not counted, and needs no advice', () => {
  const given = review({
    files: [signedOff(unreadFile('big.sql', 'too_large'), { cause: 'unreadable', given: note('Checked') })],
  });
  expect(tally(given)).toBe('1 blocking issue');
  expect(commands(given)).toEqual(commands(review()));
});

test('paths that match no changed file do not read as clean', () => {
  expect(tally(held([unreadFile('b', 'outside_paths')]))).toMatch(/^no change in the paths asked for/);
});

test('a limit of paths does not hide another cause', () => {
  const given = held([unreadFile('a', 'deadline'), unreadFile('b', 'outside_paths')]);
  expect(tally(given)).toBe('1 unreviewed file, 1 file outside the paths');
  expect(nextSteps(given)[0].advice).toBe('Try the rest again');
});

test.each([
  ['release/2', 'release/2'],
  ['$(id)', 'BASE'],
])('the step that covers all the work gives the base %s as %s', (base, shown) => {
  const origin = from('branch', { base, leftOut: { commits: 0, files: 1, paths: ['a'] } });
  expect(commands(approved({}, origin))).toEqual([`winnow review --mode all --base ${shown}`]);
});

test.each(['changes_requested', 'approved', 'rejected'])('a missing key is named when the review is %s', (state) => {
  const given = review({ complete: false, files: [unreadFile('a', 'no_model')] }, { state });
  expect(nextSteps(given).at(-1).advice).toBe('Set ANTHROPIC_API_KEY, then run');
  expect(nextSteps(given, true).at(-1).advice).toBe('Set ANTHROPIC_API_KEY on the server, then run');
});
