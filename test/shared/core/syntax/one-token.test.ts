import fc from 'fast-check';
import { triageEdit } from '../../pipeline/triage/changes.ts';
import { difference } from './difference.ts';

// Tokens stand apart, and each one means something. A `~` is a space that the altered side lays out differently.
const SAMPLES = {
  'a.tsx': `import type { A } from 'a' ~ ;
export default abstract class B < T extends A > extends C { ~
  private static readonly d ? : T [ ] = [ 1 , 2n , /e/g , null ] ~ ;
  async * f ( g = - 1 , ... h ) { ~ for await ( const i of g ) yield * h ?. [ i ] ?? \`j\` ~ } /* k */
}
let l = ( m + 2 ) * n ** 3 >= 4 && ! o ? < P q = "r" { ... s } /> : typeof t . u ++ ~`,
  'a.json': '{ ~ "a" : [ 1 , -2.5 , true , null ] , ~ "b" : { "c" : "d" } ~ }',
  'a.yml': 'a: ~ &b [ 1 , "2" , no , c ] # d \ne: \n  - ~ *b \n  - f: ~ !g h \n    i: 1.0 \n',
};
const REPLACEMENTS = ['', ...'x 7 "y" + - * ! ? . ?. ?? || < = == ... : ( ) [ ] { } const await true'.split(' ')];

test.each(Object.entries(SAMPLES))('altering one token of %s is never formatting', async (path, sample) => {
  const tokens = sample.split(' ');
  const layOut = (words, space) => words.join(' ').replaceAll('~', space);
  const [base, reformatted] = [layOut(tokens, ''), layOut(tokens, '  ')];
  expect((await triageEdit(path, base, reformatted)).entry.disposition).toBe('formatting');

  const places = [...tokens.keys()].filter((index) => /^[^\s~;]+$/.test(tokens[index]));
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...places), fc.constantFrom(...REPLACEMENTS), async (place, replacement) => {
      fc.pre(replacement !== tokens[place]);
      const head = layOut(tokens.with(place, replacement), '  ');

      expect(await difference(path, base, head)).not.toBe('formatting');
      expect((await triageEdit(path, base, head)).entry.disposition).toBe('reviewed');
    }),
    { seed: 4, numRuns: 120 },
  );
});
