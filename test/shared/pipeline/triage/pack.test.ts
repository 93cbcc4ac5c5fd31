import fc from 'fast-check';
import { MAX_FILES, MAX_UNITS } from '../../../../shared/core/base/limits.ts';
import { MAX_PACK_FILES, packUnits } from '../../../../shared/pipeline/triage/pieces/pack.ts';
import { MAX_UNIT_CHARS, pieceSize } from '../../../../shared/pipeline/triage/pieces/piece.ts';
import { hunk } from './changes.ts';

const piece = (path, chars = 1000, alone = false) => ({ path, hunks: [hunk(['+'.padEnd(chars)])], alone });
const pathsIn = (units) => units.map((unit) => unit.map(({ path }) => path));
const sizeOf = (unit) => unit.reduce((sum, each) => sum + pieceSize(each), 0);

describe('packUnits', () => {
  test('puts a small change in one unit, whatever its folders', () => {
    expect(pathsIn(packUnits([piece('z/1'), piece('a/1'), piece('m/1')], 9000))).toEqual([['z/1', 'a/1', 'm/1']]);
  });

  test('keeps neighbours together, and gives a lone piece its own unit', () => {
    const pieces = [piece('b/0', 10, true), piece('b/1'), piece('a/1'), piece('c/1'), piece('a/2'), piece('b/2')];

    expect(pathsIn(packUnits(pieces, 2500))).toEqual([['b/0'], ['b/1', 'b/2'], ['a/1', 'a/2'], ['c/1']]);
  });

  test('places every piece once, within the limits, in units that run riskiest first', () => {
    const shape = fc.tuple(fc.constantFrom('', 'a/', 'a/b/', 'c/'), fc.nat(6000), fc.boolean());
    fc.assert(
      fc.property(
        fc.array(shape, { maxLength: 120, size: 'max' }),
        fc.integer({ min: 1, max: 28_000 }),
        (shapes, chars) => {
          const pieces = shapes.map(([folder, size, alone], index) => piece(folder + index, size, alone));

          const units = packUnits(pieces, chars);

          expect(pathsIn(units).flat().sort()).toEqual(pieces.map(({ path }) => path).sort());
          const ranks = units.map(([first]) => pieces.indexOf(first));
          expect(ranks).toEqual(ranks.toSorted((a, b) => a - b));
          const packs = units.filter((unit) => unit.length > 1);
          expect(packs.filter((unit) => sizeOf(unit) > chars || unit.some(({ alone }) => alone))).toEqual([]);
        },
      ),
      { seed: 1, numRuns: 100 },
    );
  });

  test.each([false, true])('packs harder to keep within the limit on units (alone: %s)', (alone) => {
    const pieces = Array.from({ length: MAX_FILES }, (_, index) => piece(`${index % 300}/${index}`, 400, alone));

    const units = packUnits(pieces, 4000);

    expect(units.length).toBeLessThanOrEqual(MAX_UNITS);
    expect(units.flat().length).toBe(MAX_FILES);
    expect(units.every((unit) => unit.length <= MAX_PACK_FILES && sizeOf(unit) <= MAX_UNIT_CHARS)).toBe(true);
  });
});
