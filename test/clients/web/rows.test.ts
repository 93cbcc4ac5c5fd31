import fc from 'fast-check';
import { fileRows } from '../../../clients/web/diff/file-rows.ts';
import { layOut, locate, seek } from '../../../clients/web/diff/layout.ts';
import { hunkHeader, linesOf, pairUp } from '../../../clients/web/diff/lines.ts';
import { contentOf } from '../../../clients/web/diff/use-contents.ts';
import { WinnowError } from '../../../shared/core/base/errors.ts';

const hunk = (lines) => ({ oldStart: 10, newStart: 20, heading: '', lines });
const loaded = (lines, rest = {}) => ({
  state: 'loaded',
  diff: { status: 'modified', content: 'text', hunks: [hunk(lines)], ...rest },
});
const issue = (rest) => ({ id: 'i', path: 'a.ts', side: 'new', status: 'open', ...rest });
const state = (rest = {}, path = 'a.ts') => ({
  file: { path, oldPath: null, additions: 2, deletions: 1 },
  content: loaded([' keep', '-old', '+new', '+more', ' last']),
  issues: [],
  view: 'unified',
  collapsed: false,
  ...rest,
});
const outline = (rows) =>
  rows.map(
    (row) => row.line?.text ?? (row.pair ? `${row.pair.left?.text ?? ''}|${row.pair.right?.text ?? ''}` : row.kind),
  );

describe('the rows of a file', () => {
  test.each([
    ['unified', 'new', 21, 22, ['keep', 'old', 'new', 'more', 'issue', 'last']],
    ['unified', 'old', 11, 11, ['keep', 'old', 'issue', 'new', 'more', 'last']],
    ['unified', 'new', 23, 90, ['keep', 'old', 'new', 'more', 'last', 'issue']],
    ['split', 'old', 11, 11, ['keep|keep', 'old|new', 'issue', '|more', 'last|last']],
    ['split', 'new', 20, 20, ['keep|keep', 'issue', 'old|new', '|more', 'last|last']],
  ])('%s: an issue on %s lines %i-%i follows the last of them', (view, side, startLine, endLine, expected) => {
    const rows = fileRows(state({ view, issues: [issue({ side, startLine, endLine })] }));
    expect(outline(rows)).toEqual(['header', 'hunk', ...expected, 'end']);
  });

  test('an issue outside the diff, or already fixed, is at the top', () => {
    const issues = [
      issue({ startLine: 3, endLine: 3 }),
      issue({ id: 'j', status: 'fixed', startLine: 21, endLine: 21 }),
    ];
    expect(fileRows(state({ issues })).slice(1, 4)).toMatchObject([
      { outside: true },
      { outside: false },
      { kind: 'hunk' },
    ]);
  });

  test.each([
    [loaded([], { content: 'binary', hunks: [] }), /Binary/, false],
    [loaded([], { content: 'oversized', hunks: [] }), /too large/, false],
    [loaded([], { status: 'renamed', hunks: [] }), /renamed without changes/, false],
    [{ state: 'expired' }, /expired/, false],
    [{ state: 'failed', message: 'No connection.' }, /No connection/, true],
  ])('a file with no lines says why and keeps its issues (%#)', (content, text, retry) => {
    const rows = fileRows(state({ content, issues: [issue({ startLine: 1, endLine: 1 })] }));
    expect(rows.slice(1, -1)).toMatchObject([{ kind: 'issue' }, { text: expect.stringMatching(text), retry }]);
  });

  test('the split view has every line of each side once, in order', () => {
    fc.assert(
      fc.property(fc.array(fc.constantFrom('+a', '-b', ' c')), (raw) => {
        const lines = linesOf('a.ts', hunk(raw), 0);
        const side = (name) => pairUp(lines).flatMap((pair) => pair[name]?.at ?? []);
        const without = (absent) => lines.filter(({ kind }) => kind !== absent).map(({ at }) => at);
        expect([side('left'), side('right')]).toEqual([without('added'), without('removed')]);
      }),
    );
  });

  test('a long hunk is highlighted in bounded blocks', () => {
    const lines = linesOf('a.ts', hunk(Array(1000).fill('+  x')), 0);
    expect(Math.max(...lines.map(({ block }) => block.lines.length))).toBe(240);
  });

  test('the header of a new file is written as git writes it', () => {
    expect(hunkHeader({ oldStart: 1, newStart: 1, heading: '', lines: ['+a', '+b'] })).toBe('@@ -0,0 +1,2 @@');
  });
});

describe('the list of all files', () => {
  test('a file that has not changed keeps its rows', () => {
    const cache = new Map();
    const first = state();
    const before = layOut([first, state({ content: undefined }, 'b.ts')], cache);
    const after = layOut([{ ...first }, state({}, 'b.ts')], cache);
    expect(after.rows[2]).toBe(before.rows[2]);
    expect(after.rows.at(-2).kind).toBe('line');
  });

  test('a line is found again in the other view, and falls back to the header when folded', () => {
    const line = layOut([state()], new Map()).rows.find((row) => row.line?.text === 'more');
    const split = layOut([state({ view: 'split' })], new Map());
    expect(split.rows[locate(split, line)].pair.right.text).toBe('more');
    expect(locate(layOut([state({ collapsed: true })], new Map()), line)).toBe(0);
  });

  test('stepping goes round at both ends', () => {
    const { rows, headers } = layOut([state(), state({}, 'b.ts'), state({}, 'c.ts')], new Map());
    expect(seek(rows, 0, 'header', -1).path).toBe('c.ts');
    expect(seek(rows, headers.get('c.ts'), 'header', 1).path).toBe('a.ts');
    expect(seek(rows, 0, 'issue', 1)).toBeUndefined();
  });

  test('a diff that is gone is told from a request that failed', async () => {
    expect(await contentOf(() => Promise.reject(new WinnowError('not_found', 'Gone.')), 'a')).toEqual({
      state: 'expired',
    });
    expect(await contentOf(() => Promise.reject(new Error('Down.')), 'a')).toEqual({
      state: 'failed',
      message: 'Down.',
    });
  });
});
