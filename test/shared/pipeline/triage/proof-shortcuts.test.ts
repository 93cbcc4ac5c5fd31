import { jest } from '@jest/globals';
import { languageFor } from '../../../../shared/core/syntax/languages.ts';
import { altersFullStops } from '../../../../shared/pipeline/triage/syntax/guesses.ts';
import { triageEdit } from './changes.ts';

const go = languageFor('a.go');
const body = (word) => `\tprintln("${word}")\n`.repeat(12);
const fn = (name, inside = body(name)) => `func ${name}() {\n${inside}}\n`;
const file = (...parts) => `package a\n\n${parts.join('\n')}`;

async function triageWatching(base, head) {
  const parse = jest.spyOn(go, 'parse');
  try {
    const { entry, findings } = await triageEdit('a.go', base, head);
    return { entry, findings, parsed: parse.mock.calls.map(([text]) => text) };
  } finally {
    parse.mockRestore();
  }
}

describe('function bodies that a change leaves alone', () => {
  test('are not read again for each side', async () => {
    const { entry, parsed } = await triageWatching(
      file(fn('kept'), fn('edited', '\tx:=1\n')),
      file(fn('kept'), fn('edited', '\tx := 1\n')),
    );

    expect(entry.disposition).toBe('formatting');
    expect(parsed.map((text) => text.includes('"kept"'))).toEqual([false, false]);
  });

  test('are found only where whole lines lie between the braces of valid code', async () => {
    const text = file(
      'func a() {\n\tb()\n}\n',
      'func b() {\n}\n',
      'func c() { a(\n1,\n)\n}\n',
      'func d() {\n\ta(\n) }\n',
    );

    expect(await go.bodies(text)).toEqual([{ opens: 3, closes: 5 }]);
    expect(await go.bodies(`${text}func (`)).toEqual([]);
  });

  const around = (middle) => file(fn('a'), middle, fn('c'));
  test.each([
    ['an edit on the first line of a body', around(fn('b', `\tx(1 - 2)\n${body('b')}`)), ['1 - 2', '2 - 1']],
    ['an edit on its last line', around(fn('b', `${body('b')}\tx(1 - 2)\n`)), ['1 - 2', '2 - 1']],
    ['a line removed from its start', around(fn('b', `\t{}\n${body('b')}`)), ['\t{}\n', '']],
    ['a line removed from its end', around(fn('b', `${body('b')}\t{}\n`)), ['\t{}\n', '']],
    ['a function taken out of a comment', around(`/*\n${fn('b')}*/\n`), [/\/\*\n|\*\/\n/g, '\n']],
    ['a function taken out of a string', around(`var s = \`\n${fn('b')}\`\n`), [/`\n([^`]*)`/, '``\n$1']],
    ['a body that parses on neither side', around(`var x=1\n${fn('b', `\t)\n${body('b')}`)}`), ['x=1', 'x = 1']],
  ])('do not hide %s', async (_, base, [from, to]) => {
    const head = base.replace(from, to);

    expect((await triageEdit('a.go', base, head)).entry.disposition).toBe('reviewed');
    expect((await triageEdit('a.go', head, base)).entry.disposition).toBe('reviewed');
  });
});

describe('the search for hunks that only reformat', () => {
  const documented = (comments) => file(...comments.map((comment, at) => `${comment}\n${fn(`f${at}`)}`));

  test('parses only its outcome when the other hunks add full stops', async () => {
    const { entry, parsed } = await triageWatching(
      documented(['// One', '//Two', '// Three', '//Four', '// Five']),
      documented(['// One.', '// Two', '// Three.', '// Four', '// Five.']),
    );

    expect(entry).toMatchObject({ disposition: 'reviewed', formattingLines: 4 });
    expect(parsed).toHaveLength(3);
  });

  test('goes on by parsing when that outcome is not proved, and parses no text twice', async () => {
    const { entry, parsed } = await triageWatching(
      documented(['// One', '//Two', '// Three', '//Four']),
      documented(['// One!', '// Two', '// Three?', '// Four']),
    );

    expect(entry).toMatchObject({ disposition: 'reviewed', formattingLines: 4 });
    expect(new Set(parsed).size).toBe(parsed.length);
  });

  test.each([
    [['// Done'], ['// Done.'], true],
    [['a.', '  b()'], ['a', '  .b()'], false],
    [['x = 1.0 + 0.5'], ['x = 1 + 0.5'], false],
    [['x = 1.'], ['x = 1.0'], false],
    [['// One. Two.'], ['// One.', '// Two.'], false],
  ])('takes %j to %j as altering full stops: %s', (removed, added, expected) => {
    expect(altersFullStops([{ line: 1, removed, added }])).toBe(expected);
  });
});
