import fc from 'fast-check';
import { difference, parse } from './difference.ts';

describe('JSON', () => {
  test.each([
    ['a.json', '{"a":[1,{}]}', '{\n  "a": [\n    1,\n    { }\n  ]\n}\n', 'formatting'],
    ['tsconfig.json', '{"a":1 // b c\n}', '{"a":1, // b\n// c\n}', 'formatting'],
    ['a.jsonc', '// a\n1', '// b\n1', 'comments'],
    ['a.json', '1', '// a\n1', 'code'],
    ['a.json', '{"a":1,"b":2}', '{"b":2,"a":1}', 'code'],
    ['a.json', '{"a":1,"a":1}', '{"a":1}', 'code'],
    ['a.json', '9007199254740992', '9007199254740993', 'code'],
    ['a.json', '1.0', '1', 'code'],
    ['a.json', '"a b"', '"a  b"', 'code'],
    ['a.json', '[1]', '[1,]', 'unparsed'],
    ['a.jsonc', '[]', '[,]', 'unparsed'],
    ['package.json', '{}', '{} // a', 'unparsed'],
  ])('%s: %j to %j is %s', async (path, before, after, expected) => {
    expect(await difference(path, before, after)).toBe(expected);
  });

  test('accepts what JSON.parse accepts, and nothing else', async () => {
    const piece = fc.constantFrom(...'{}[],: 0-.\t', '"a"', '"a":', '"\\x"', '"\t"', '"\\u00e9"', '12', 'e3', 'null');
    const soup = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(''));
    const isJson = (text) => {
      try {
        return JSON.parse(text) !== undefined;
      } catch {
        return false;
      }
    };
    await fc.assert(
      fc.asyncProperty(fc.oneof(soup, fc.json({ maxDepth: 3 })), async (text) => {
        expect((await parse('a.json', text)).code !== undefined).toBe(isJson(text));
      }),
      { seed: 1, numRuns: 400 },
    );
  });

  test('gives the line of an error, but gives up on a template', async () => {
    expect(await parse('a.json', '{\n"a": 1\n"b": 2\n}')).toEqual({ errorLine: 3 });
    expect(await parse('a.json', '{"a": {{ b }}}')).toBe('gave up');
  });
});

describe('YAML', () => {
  test.each([
    ["a:\n    - b\n    - 'c d'\ne: {f: 1}", '---\na: [b, "c d"]\ne:\n  f: 1\n', 'formatting'],
    ['# a b\nc: |\n    d\n', '# a\n# b\nc: |\n  d\n', 'formatting'],
    ['a: 1 # b', 'a: 1 # c', 'comments'],
    ['a:\n  b: 1\n  c: 2', 'a:\n  b: 1\nc: 2', 'code'],
    ['- a:\n  b: 1', '- a:\n    b: 1', 'code'],
    ['a: 1\nb: 2', 'b: 2\na: 1', 'code'],
    ['a: "no"', 'a: no', 'code'],
    ['a: "1.10"', 'a: 1.10', 'code'],
    ['a: 1.10', 'a: 1.1', 'code'],
    ['a: "22:22"', 'a: 22:22', 'code'],
    ['a: ""', 'a:', 'code'],
    ['"<<": a', '<<: a', 'code'],
    ['a: "b\\n"', "a: 'b\\n'", 'code'],
    ['a: |\n  b\n  c\n', 'a: >\n  b\n  c\n', 'code'],
    ['a: |\n  b\n', 'a: |-\n  b\n', 'code'],
    ['run: rm -r /a/b', 'run: rm -r /a /b', 'code'],
    ['a: !Ref b', 'a: !Sub b', 'code'],
    ['a: &b 1\nc: *b', 'a: &b 1\nc: "*b"', 'code'],
    ['a: 1\nb: 2', 'a: 1\n---\nb: 2', 'code'],
    ['#cloud-config\na: 1', '# cloud-config\na: 1', 'code'],
    ['a: 1 # noqa\nb: 2', 'a: 1\n# noqa\nb: 2', 'code'],
    ['a: {{ b }}', 'a: { { b } }', 'unparsed'],
  ])('%j to %j is %s', async (before, after, expected) => {
    expect(await difference('a.yml', before, after)).toBe(expected);
  });

  test('gives the line of an error, but gives up on deep nesting', async () => {
    expect(await parse('a.yml', 'a: 1\nb: c: d\n')).toEqual({ errorLine: 2 });
    expect(await parse('a.yml', `${'['.repeat(8000)}${']'.repeat(8000)}`)).toBe('gave up');
  });
});
