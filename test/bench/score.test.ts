import { formatReport } from '../../bench/quality/report.ts';
import { scoreTrial, TOLERANCE, total } from '../../bench/quality/score.ts';

const at = (startLine, more = {}) => ({ path: 'a.ts', side: 'new', startLine, endLine: startLine, ...more });
const issue = (line, more = {}) => ({ ...at(line), title: 'Wrong', citesPrinciple: false, ...more });
const label = (kind, ...places) => ({ kind, note: 'Planted', places });
const bug = (line) => label('bug', at(line));
const score = (labels, issues, incomplete = null) =>
  scoreTrial({ id: 'one', isCleanTwin: labels.length === 0, labels }, { issues, incomplete, model: 'm', costCents: 2 });
const totals = (labels, issues, incomplete?) => total([score(labels, issues, incomplete)]);

test.each([
  ['just above', issue(10 - TOLERANCE), 1],
  ['just below', issue(10 + TOLERANCE), 1],
  ['around it', issue(5, { endLine: 15 }), 1],
  ['too far above', issue(9 - TOLERANCE), 0],
  ['too far below', issue(11 + TOLERANCE), 0],
  ['in another file', issue(10, { path: 'b.ts' }), 0],
  ['on the other side', issue(10, { side: 'old' }), 0],
])('matches by place: an issue %s', (_, raised, count) => {
  expect(totals([bug(10)], [raised])).toMatchObject({ precision: { count, of: 1 }, recall: { count, of: 1 } });
});

test('one issue finds one label at most', () => {
  expect(totals([bug(10), bug(11)], [issue(10)]).recall).toEqual({ count: 1, of: 2 });
});

test('an issue that fits two labels leaves room for one that fits only the first', () => {
  expect(totals([bug(10), bug(14)], [issue(12), issue(9)]).recall).toEqual({ count: 2, of: 2 });
});

test('any place of a cross-file label counts, and a second issue is a duplicate', () => {
  const labels = [label('cross-file', at(10), at(3, { path: 'b.ts' }))];
  const atUse = issue(3, { path: 'b.ts' });
  expect(totals(labels, [atUse]).crossFile).toEqual({ count: 1, of: 1 });
  expect(totals(labels, [atUse, issue(10)]).precision).toEqual({ count: 1, of: 2 });
});

test('a violation is caught only by an issue at its place that cites a principle', () => {
  const labels = [label('principle', at(10))];
  const citing = (line) => issue(line, { citesPrinciple: true });
  expect(totals(labels, [issue(10), citing(40)])).toMatchObject({ recall: { count: 1 }, principles: { count: 0 } });
  expect(totals(labels, [issue(10), citing(11)]).principles).toEqual({ count: 1, of: 1 });
});

test('an incomplete review misses all its labels, and is not a quiet twin', () => {
  expect(total([score([bug(10)], [issue(10)], 'cap'), score([], [], 'cap'), score([], [])])).toMatchObject({
    recall: { count: 0, of: 1 },
    quietTwins: { count: 1, of: 2 },
    incomplete: { count: 2, of: 3 },
    costCents: 6,
  });
});

test('the report names what answered on every figure, and lists what went wrong', () => {
  const scores = [score([bug(10)], [issue(10), issue(11)]), score([bug(20)], [], 'cap'), score([], [issue(5)])];
  const report = formatReport(scores, { set: 'A set', answeredBy: 'a local model' });
  const rows = report.split('\n').filter((line) => line.startsWith('|'));
  expect(rows.slice(2)).toEqual([
    '| Precision | 33.3% (1 of 3) | 70%: not met | a local model |',
    '| Recall | 50.0% (1 of 2) | 70%: not met | a local model |',
    '| Principle violations caught | n/a | 80% | a local model |',
    '| Cross-file breaks caught | n/a |  | a local model |',
    '| Issues on clean twins | 1 on 1 twins | 0, all complete: not met | a local model |',
    '| Incomplete reviews | 33.3% (1 of 3) |  | a local model |',
    '| Cost | $0.06, 2.0 cents a review |  | a local model |',
  ]);
  expect(report).toContain('- one: a.ts:20: Planted (incomplete review)');
  expect(report).toContain('- one: a.ts:11: Wrong (duplicate)\n- one: a.ts:5: Wrong\n');
});

test('an aim is met at exactly its figure', () => {
  const scores = Array.from({ length: 10 }, (_, index) => score([bug(10)], index < 7 ? [issue(10)] : []));
  expect(formatReport(scores, { set: 'A set', answeredBy: 'x' })).toContain('| Recall | 70.0% (7 of 10) | 70%: met |');
});
