import fc from 'fast-check';

/** Characters that some layer treats specially. */
export const AWKWARD = [...'\0\t\n\r \x1b\x7f\x85\xa0é"\'`\\/%*$&<\u2028\u202e\ufeff\ud800😀', '\r\n', '__proto__'];

export const oneOf = <T>(items: readonly T[]) => fc.constantFrom(...items);

/** Unlike `fc.nat`, which favours its two ends. */
const anywhere = fc.noBias(fc.nat(9999));

/** Text made of these words. */
export function phrase(words: readonly string[], maxLength = 12, minLength = 0) {
  return fc.array(oneOf(words), { minLength, maxLength, size: 'max' }).map((chosen) => chosen.join(''));
}

type Edit = (parts: string[], at: number, other: number, word: string) => string[];

const EDITS: Edit[] = [
  (parts, at) => parts.toSpliced(at, 1),
  (parts, at, _, word) => parts.toSpliced(at, 0, word),
  (parts, at, _, word) => parts.toSpliced(at, 1, word),
  (parts, at, other) => parts.toSpliced(at, 0, parts[other] ?? ''),
  (parts, at, other) => parts.toSpliced(at, 1, parts[other] ?? ''),
  (parts, at, other) => parts.toSpliced(at, other % 8),
  (parts, at, other) => parts.toSpliced(at, 0, ...parts.slice(other, other + 6)),
  (parts, at) => parts.slice(0, at),
];
/** Into lines, words or characters. */
const CUTS = [/(?<=\n)/, /\b/, ''];

/** A valid sample after a few edits, which draw on the format's own words. */
export function mutated(samples: readonly string[] | fc.Arbitrary<string>, words: readonly string[], maxEdits = 3) {
  const word = fc.oneof({ arbitrary: oneOf(words), weight: 3 }, oneOf(AWKWARD));
  const edits = fc.array(fc.tuple(fc.nat(CUTS.length - 1), fc.nat(EDITS.length - 1), anywhere, anywhere, word), {
    maxLength: maxEdits,
  });
  return fc.tuple(Array.isArray(samples) ? oneOf(samples) : samples, edits).map(([sample, chosen]) =>
    chosen.reduce((text, [cut, edit, at, other, inserted]) => {
      const parts = text.split(CUTS[cut]);
      return EDITS[edit](parts, at % (parts.length + 1), other % (parts.length || 1), inserted).join('');
    }, sample),
  );
}

/** A valid JSON value with one of its nodes replaced or left out. */
export function mutatedJson(samples: readonly unknown[]) {
  const odd = oneOf([undefined, null, '', -1, 0, 1.5, 2 ** 53, 1e308, true, [], {}, 'x'.repeat(3000)]);
  const replacement = fc.oneof(odd, phrase([...AWKWARD, 'a', '..', '{', '[', '#'], 4), fc.jsonValue({ maxDepth: 2 }));
  return fc.tuple(oneOf(samples), anywhere, replacement).map(([sample, at, value]) => {
    let nodes = 0;
    JSON.stringify(sample, (_, node) => {
      nodes++;
      return node;
    });
    // One more than there are, so that some samples stay whole.
    let left = at % (nodes + 1);
    return JSON.stringify(sample, (_, node) => (left-- === 0 ? value : node)) ?? '';
  });
}
