import fc from 'fast-check';
import { MAX_FILES } from '../../../../shared/core/base/limits.ts';
import { MAX_PACK_FILES, packUnits } from '../../../../shared/pipeline/triage/pieces/pack.ts';
import { pieceSize } from '../../../../shared/pipeline/triage/pieces/piece.ts';
import { hunk } from './changes.ts';

const piece = (path, chars = 1000) => ({ path, hunks: [hunk(['+'.padEnd(chars)])] });
const holding = (path, line) => ({ path, hunks: [hunk([`+${line}`.padEnd(1000)])] });
const pathsIn = (units) => units.map((unit) => unit.map(({ path }) => path));
const sizeOf = (unit) => unit.reduce((sum, each) => sum + pieceSize(each), 0);

describe('packUnits', () => {
  test('puts a small change in one unit, whatever its folders', () => {
    expect(pathsIn(packUnits([piece('z/1'), piece('a/1'), piece('m/1')], 9000))).toEqual([['z/1', 'a/1', 'm/1']]);
  });

  test('fills units in order of risk, and gives a large piece its own unit', () => {
    const pieces = [piece('b/0', 2400), piece('b/1'), piece('a/1'), piece('c/1'), piece('a/2'), piece('b/2')];

    expect(pathsIn(packUnits(pieces, 2500))).toEqual([['b/0'], ['b/1', 'a/1'], ['c/1', 'a/2'], ['b/2']]);
  });

  test.each([
    ['a source with its test', piece('src/cart.ts'), piece('test/cart.test.ts')],
    ['a caller with its callee', holding('src/a.ts', 'chargeCard(1);'), holding('z/b.ts', 'function chargeCard() {')],
    ['sibling manifests', piece('src/package.json'), piece('z/package.json')],
  ])('packs %s, rather than with a nearer file', (_, one, other) => {
    const units = packUnits([one, piece('src/near.ts'), other], 2500);

    expect(pathsIn(units)).toEqual([[one.path, other.path], ['src/near.ts']]);
  });

  test('places every piece once, within the limits, in units that run riskiest first', () => {
    const shape = fc.tuple(fc.constantFrom('', 'a/', 'a/b/', 'c/'), fc.nat(6000));
    fc.assert(
      fc.property(
        fc.array(shape, { maxLength: 120, size: 'max' }),
        fc.integer({ min: 1, max: 28_000 }),
        (shapes, chars) => {
          const pieces = shapes.map(([folder, size], index) => piece(folder + index, size));

          const units = packUnits(pieces, chars);

          expect(pathsIn(units).flat().sort()).toEqual(pieces.map(({ path }) => path).sort());
          const ranks = units.map(([first]) => pieces.indexOf(first));
          expect(ranks).toEqual(ranks.toSorted((a, b) => a - b));
          const packs = units.filter((unit) => unit.length > 1);
          expect(packs.filter((unit) => sizeOf(unit) > chars)).toEqual([]);
        },
      ),
      { seed: 1, numRuns: 100 },
    );
  });

  test('fills its units, even with the most files that a change may have', () => {
    const pieces = Array.from({ length: MAX_FILES }, (_, index) => piece(`${index % 300}/${index}`, 400));

    const units = packUnits(pieces, 60_000);

    expect(units.length).toBe(Math.ceil(MAX_FILES / MAX_PACK_FILES));
    expect(units.flat().length).toBe(MAX_FILES);
    expect(units.every((unit) => unit.length <= MAX_PACK_FILES)).toBe(true);
  });
});
