import fc from 'fast-check';
import { numberLines } from '../../../../shared/core/diff/file-diff.ts';
import { chunkHunks } from '../../../../shared/pipeline/triage/pieces/chunk.ts';
import { MAX_PIECE_CHARS, pieceSize } from '../../../../shared/pipeline/triage/pieces/piece.ts';
import { changed, hunk } from './changes.ts';

const chunksOf = (hunks, fields) => chunkHunks(changed('a.ts', [], { hunks, ...fields }));
const added = (count) => Array.from({ length: count }, (_, index) => `+  step(${index});`);
const functions = (sign, count) =>
  Array.from({ length: count }, (_, index) => [`function f${index}() {`, ...Array(34).fill('  work(a, b);'), '}', ''])
    .flat()
    .map((line) => sign + line);

describe('chunkHunks', () => {
  test('keeps a hunk whole while it fits a unit, however many lines it changes', () => {
    expect(chunksOf([hunk(added(800))])).toEqual([[hunk(added(800))]]);
  });

  test('cuts between hunks where the enclosing function changes', () => {
    const hunks = ['f', 'f', 'f', 'g', 'g', 'g'].map((heading, index) => hunk(added(120), 1 + index * 200, heading));

    const [first, second] = chunksOf(hunks);

    expect(first).toEqual(hunks.slice(0, 3));
    expect(second.slice(1)).toEqual(hunks.slice(3));
  });

  test.each([
    ['+', 'added'],
    ['-', 'deleted'],
  ])('cuts a huge %s hunk where a function begins, after four lines of overlap', (sign, status) => {
    const [, ...later] = chunksOf([hunk(functions(sign, 80))], { status });

    expect(later.length).toBeGreaterThan(4);
    for (const [overlap, part] of later) {
      expect(overlap.lines).toEqual(['   work(a, b);', '   work(a, b);', ' }', ' ']);
      expect(part.lines[0]).toMatch(/^.function f\d+/);
    }
  });

  test('gives a line longer than a unit a chunk of its own, uncut', () => {
    const line = `+${'a;'.repeat(MAX_PIECE_CHARS)}`;

    expect(chunksOf([hunk(['+a', line, '+b'])])[1]).toMatchObject([{ newStart: 2, lines: [line] }]);
  });

  test('puts every changed line in exactly one chunk, with its numbers, and no chunk passes a unit', () => {
    const run = fc.tuple(fc.constantFrom('+', '-', ' '), fc.integer({ min: 1, max: 400 }), fc.nat(200), fc.nat(4));
    const shapes = fc.array(fc.array(run, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 5 });
    fc.assert(
      fc.property(shapes, (shape) => {
        const hunks = shape.map((runs, index) => ({
          ...hunk(
            runs.flatMap(([sign, count, width, indent]) =>
              Array.from({ length: count }, (_, line) => sign + ' '.repeat(indent) + `v${line}`.padEnd(width, ';')),
            ),
            1 + index * 5000,
          ),
          oldStart: 1 + index * 4000,
        }));
        const before = hunks.flatMap(numberLines);

        const chunks = chunksOf(hunks);

        const after = chunks.flat().flatMap(numberLines);
        const changes = (lines) => JSON.stringify(lines.filter(({ kind }) => kind !== 'context'));
        expect(changes(after)).toBe(changes(before));
        const head = new Map(before.filter(({ kind }) => kind !== 'removed').map((line) => [line.newLine, line.text]));
        expect(after.filter(({ kind, newLine, text }) => kind === 'context' && head.get(newLine) !== text)).toEqual([]);
        for (const chunk of chunks)
          expect(pieceSize({ path: 'a.ts', hunks: chunk })).toBeLessThanOrEqual(MAX_PIECE_CHARS);
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});
