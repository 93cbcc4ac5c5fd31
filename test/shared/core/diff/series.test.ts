import { createTwoFilesPatch } from 'diff';
import fc from 'fast-check';
import { numberLines } from '../../../../shared/core/diff/file-diff.ts';
import { parsePatch } from '../../../../shared/core/diff/parse-patch.ts';
import { createBranch } from '../../../support/repository.ts';

const parse = (patch) => parsePatch(Buffer.from(patch));
const lines = (word, edits = {}) => Array.from({ length: 30 }, (_, at) => `${edits[at] ?? `${at} ${word}`}\n`).join('');
const byPath = (files) => files.toSorted((a, b) => a.path.localeCompare(b.path));

test('a series gives what git gives for its two ends', async () => {
  const { git, commit } = createBranch(
    { edited: lines('e'), undone: lines('u'), moved: lines('m'), doomed: lines('d'), lost: lines('l') },
    {
      edited: lines('e', { 3: '(one)\n(two)', 20: '(draft)' }),
      undone: lines('u', { 5: '(oops)' }),
      moved: lines('m', { 1: '(first)' }),
      doomed: lines('d', { 2: '(late)' }),
      added: 'a\nb',
      brief: 'here\n',
      lost: null,
      found: lines('l'),
    },
  );
  commit({
    edited: lines('e', { 3: '(one)\n(two)', 20: '(final)', 29: '(end)' }),
    undone: lines('u'),
    moved: null,
    renamed: lines('m', { 1: '(first)', 25: '(second)' }),
    doomed: null,
    added: 'a\nb\nc\n',
    brief: null,
    found: null,
  });
  const series = await parse(git('format-patch', '--stdout', 'main'));
  expect(byPath(series)).toEqual(byPath(await parse(git('diff', 'main'))));
});

test('a log, which lists the newest commit first, gives the same change', async () => {
  const { git, commit } = createBranch({ file: lines('x') }, { file: lines('x', { 3: '(one)' }) });
  commit({ file: lines('x', { 3: '(two)' }) });
  commit({ file: lines('x', { 3: '(three)', 20: '(more)' }) });
  expect(await parse(git('log', '--patch', 'main..'))).toEqual(await parse(git('diff', 'main')));
});

test('diffs of one file that do not fit together are both kept', async () => {
  const change = (from, to) => `--- a/x\n+++ b/x\n@@ -1 +1 @@\n-${from}\n+${to}\n`;
  expect(await parse(change('a', 'b') + change('c', 'd'))).toMatchObject([
    { additions: 2, deletions: 2, hunks: [{ lines: ['-a', '+b'] }, { lines: ['-c', '+d'] }] },
  ]);
});

test('the combined hunks of any series turn its first version into its last', async () => {
  const edit = fc.tuple(fc.nat(30), fc.nat(3), fc.array(fc.constantFrom('a', 'b', 'c'), { maxLength: 3 }));
  const commits = fc.array(fc.array(edit, { minLength: 1, maxLength: 3 }), { minLength: 2, maxLength: 5 });
  const textOf = (version) => version.map((line) => `${line}\n`).join('');
  const property = fc.asyncProperty(commits, fc.nat(3), async (series, context) => {
    const first = lines('x').trimEnd().split('\n');
    let last = first;
    let patch = '';
    for (const edits of series) {
      const next = edits.reduce((version, [at, count, added]) => version.toSpliced(at, count, ...added), last);
      if (textOf(next) === textOf(last)) continue;
      patch += createTwoFilesPatch('a/x', 'b/x', textOf(last), textOf(next), '', '', { context });
      last = next;
    }
    const applied = [...first];
    for (const line of (await parse(patch))[0]?.hunks.flatMap(numberLines) ?? []) {
      if (line.kind !== 'added') expect(first[line.oldLine - 1]).toBe(line.text);
      if (line.kind === 'added') applied.splice(line.newLine - 1, 0, line.text);
      if (line.kind === 'removed') applied.splice(line.newLine - 1, 1);
    }
    expect(applied).toEqual(last);
  });
  await fc.assert(property, { seed: 7, numRuns: 200 });
});
