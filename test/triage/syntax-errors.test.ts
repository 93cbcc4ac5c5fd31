import { CHECK_LIMITS } from '../../shared/triage/syntax/examine.ts';
import { changed, hunk, triageEdit, triageOf } from './changes.ts';

const block = (name, body) => `function ${name}() {\n  if (a) {\n    ${body}\n  }\n}\n`;
const around = (body) => block('f', 'one();') + block('g', body) + block('h', 'two();');

describe('the check for a file that no longer parses', () => {
  test.each([
    ['a.ts', around('b(c);'), around('b(c;'), 8],
    ['a.ts', around('b(c);'), around('b(class);'), 8],
    ['a.ts', around('b(\n    c,\n    );'), around('b(\n    c,'), 10],
    ['a.jsx', 'x = <a>\n</a>;\n', 'x = <b>\n</a>;\n', 2],
    ['package.json', '{\n  "a": 1,\n  "b": 2\n}\n', '{\n  "a": 1,\n}\n', 3],
    ['ci.yml', 'a:\n  b: 1\n', 'a:\n  b: c: 1\n', 2],
  ])('reports %s (%#)', async (path, base, head, startLine) => {
    expect(await triageEdit(path, base, head)).toMatchObject({
      entry: { disposition: 'reviewed' },
      findings: [{ severity: 'high', source: 'check', title: 'This file no longer parses', startLine }],
    });
  });

  test('points into the diff when the parser stops below it', async () => {
    const rest = 'b();\n'.repeat(20);

    const { findings } = await triageEdit('a.ts', `a();\n${rest}`, `if (a) {\n${rest}`);

    expect(findings).toMatchObject([{ startLine: 1, body: expect.stringContaining('line 22') }]);
  });

  test.each([
    ['a file that was already broken', 'a.ts', 'a(;\n', 'a(;\nb();\n'],
    ['a fixture', 'test/fixtures/a.json', '{}\n', '{\n'],
    ['a sample named for its fault', 'test/invalid-config.yml', 'a: 1\n', 'a: [\n'],
    ['a file that becomes a template', 'values.yaml', 'a: 1\n', '{{- if .b }}\na: 1\n{{- end }}\n'],
    ['comments where they are allowed', 'tsconfig.json', '{}\n', '{\n// a\n"b": 1,\n}\n'],
    ['a file whose outline alone is broken', 'a.jsx', 'x = <a b={\n  c\n} />;\n', 'x = <a b={\n  c\n} />;\nd();\n'],
  ])('is silent on %s', async (_, path, base, head) => {
    expect((await triageEdit(path, base, head)).findings).toEqual([]);
  });

  test('leaves conflict markers to their own check', async () => {
    const head = `${'<'.repeat(7)} ours\na();\n=======\nb();\n${'>'.repeat(7)} theirs\n`;

    expect((await triageEdit('a.ts', 'a();\n', head)).findings).toMatchObject([{ title: 'Unresolved merge conflict' }]);
  });

  test('stops at its bound and says so, having tried the likeliest file first', async () => {
    const filler = `/*${' '.repeat(CHECK_LIMITS.chars / 2)}*/\n`;
    const edits = { 'a.ts': 'b(1);', 'b.ts': 'b(1);', 'c.ts': 'b(1);', 'd.ts': 'b(;' };
    const side = (lineOf) => Object.fromEntries(Object.keys(edits).map((path) => [path, `${lineOf(path)}\n${filler}`]));
    const files = Object.keys(edits).map((path) => changed(path, [], { hunks: [hunk(['-a();', `+${edits[path]}`])] }));

    const { findings, notes } = await triageOf(files, { base: side(() => 'a();'), head: side((path) => edits[path]) });

    expect(findings).toMatchObject([{ path: 'd.ts' }]);
    expect(notes).toEqual([expect.stringContaining('2 files were not checked for syntax errors')]);
  });
});
