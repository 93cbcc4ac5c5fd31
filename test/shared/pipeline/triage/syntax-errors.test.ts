import { CHECK_LIMITS } from '../../../../shared/pipeline/triage/syntax/examine.ts';
import { openHarness } from '../../../support/harness.ts';
import { createBranch } from '../../../support/repository.ts';
import { findsNothing, listed, refutesEverything } from '../../../support/scripted-model.ts';
import { changed, diffOf, hunk, triageEdit, triageOf } from './changes.ts';

const block = (name, body) => `function ${name}() {\n  if (a) {\n    ${body}\n  }\n}\n`;
const around = (body) => block('f', 'one();') + block('g', body) + block('h', 'two();');

describe('the check for a file that no longer parses', () => {
  test.each([
    ['a.ts', around('b(c);'), around('b(c;'), 8],
    ['a.ts', around('b(\n    c,\n    );'), around('b(\n    c,'), 10],
    ['a.ts', around('b(")");'), around('b(")";'), 8],
    ['package.json', '{\n  "a": 1,\n  "b": 2\n}\n', '{\n  "a": 1,\n}\n', 3],
    ['ci.yml', 'a: 1\n---\nb: [1]\n', 'a: 1\n---\nb: [1\n', 3],
    ['ci.yml', 'a: "b"\n', 'a: "b\n', 1],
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
    ['a second document', 'a.yml', 'a: 1\n', 'a: 1\n---\na: !Ref b\n...\n'],
    ["Maven's placeholder", 'application.yml', 'a: 1\n', 'a: @project.version@\n'],
    ['a variable in brackets', 'a.yml', 'a: [1]\n', 'a: [$\u007bB}]\n'],
    ['a list that is not indented', 'a.yml', 'a:\n  b: 1\n', 'a:\n  b: [\n  1,\n  ]\n'],
    ['a string that is not indented', 'a.yml', 'a:\n  b: 1\n', 'a:\n  b: "c\n  d"\n'],
    ['a first comment in JSON', 'a.json', '{}\n', '{\n// a (\n}\n'],
    ['JSON lines', 'a.json', '{"a":1}\n', '{"a":1}\n{"a":2}\n'],
    ['a byte order mark', 'a.json', '{}\n', '\uFEFF{"a":1}\n'],
    ['a variable in JSON', 'a.json', '{"a":1}\n', '{"a":$PORT}\n'],
    ['a tag with quotes in JSON', 'a.json', '{"a":1}\n', '{"a":"{{ env "B" }}"}\n'],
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

describe('an error that may be newer syntax', () => {
  const go = (body, text = '') => `package a\n\nvar s = \`\n${text}\n\`\n\nfunc f() {\n\t${body}\n}\n`;
  const [OLD, NEW] = ['p := &c.opt.Key', 'p := new(c.opt.Key)'];
  const branch = () => createBranch({ 'a.go': go(OLD) }, { 'a.go': go(NEW) });

  test.each([
    ['a keyword out of place', 'a.ts', around('b(c);'), around('b(class);')],
    ['tags that differ', 'a.jsx', 'x = <a>\n</a>;\n', 'x = <b>\n</a>;\n'],
    ['Go 1.26', 'a.go', go(OLD), go(NEW)],
    ['a bracket in a string', 'a.go', go(OLD), go(`${NEW}; g("(", '[')`)],
    ['a bracket in a comment', 'a.go', go(OLD), go(`${NEW} // 1) copy`)],
    ['a bracket in a block comment', 'a.go', go(OLD), go(`/*\n1) copy\n*/ ${NEW}`)],
    ['a bracket in a long string elsewhere', 'a.go', go(OLD), go(NEW, '1) copy')],
    ['a bracket in a regular expression', 'a.ts', around('b(c);'), around('b(class, /\\(/);')],
    ['a bracket in JSX text', 'a.jsx', 'x = 1;\n', 'x = f(class, <a>1) b</a>);\n'],
  ])('is only a doubt with %s', async (_, path, base, head) => {
    const sides = { base: { [path]: base }, head: { [path]: head } };

    expect(await triageOf([diffOf(path, base, head)], sides)).toMatchObject({
      findings: [],
      doubts: [{ check: 'syntax', path }],
    });
  });

  test('raises nothing if the model refutes it', async () => {
    const harness = await openHarness({ answer: refutesEverything });

    const review = await harness.review(branch());

    expect(listed('candidates', harness.callsTo('confirm')[0].prompt)).toMatchObject([{ path: 'a.go', line: 8 }]);
    expect(review).toMatchObject({ state: 'approved', result: { issues: [] } });
  });

  test('blocks if the model confirms it', async () => {
    const harness = await openHarness({ answer: findsNothing });

    expect(await harness.review(branch())).toMatchObject({
      state: 'changes_requested',
      result: { issues: [{ severity: 'high', path: 'a.go', startLine: 8 }] },
    });
  });

  test('is a warning if there is no model', async () => {
    const harness = await openHarness({ env: { ANTHROPIC_API_KEY: undefined, ANTHROPIC_BASE_URL: undefined } });

    const { result } = await harness.review(branch());

    expect(harness.api.calls).toEqual([]);
    expect(result.issues).toMatchObject([{ severity: 'medium', source: 'check', title: 'This file no longer parses' }]);
  });
});
