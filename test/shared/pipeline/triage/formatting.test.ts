import { Settings } from '../../../../shared/core/settings/schema.ts';
import { triage } from '../../../../shared/pipeline/triage/triage.ts';
import { githubToken } from '../../../support/fake-secrets.ts';
import { diffOf, triageEdit, triageOf } from './changes.ts';

const BASE = 'call("a", b)\n';
const HEAD = "call(\n  'a',\n  b,\n);\n";
const GAP = 'rest();\n'.repeat(8);
const settings = { rules: [{ pattern: 'eval', message: 'No eval' }] };

describe('a file that is only reformatted', () => {
  test('is noise, is not read and raises nothing', async () => {
    const base = `eval("${githubToken}")\n`;

    expect(await triageEdit('auth/a.ts', base, `eval('${githubToken}');\n`, { settings })).toMatchObject({
      entry: { disposition: 'formatting', class: 'noise', formattingLines: 2 },
      pieces: [],
      findings: [],
    });
  });

  test('may spell its numbers in another case', async () => {
    expect((await triageEdit('a.ts', 'a(0XFF, 1E3, 1.50)\n', 'a(0xff, 1e3, 1.5)\n')).entry.disposition).toBe(
      'formatting',
    );
  });

  test.each([
    ['a rename', 'b.ts', { status: 'renamed', oldPath: 'a.ts' }, 'moved from a.ts'],
    ['a mode change', 'a.ts', { newMode: '100755' }, 'mode changes from 100644 to 100755'],
    ['a rename into a critical path', 'auth/a.ts', { status: 'renamed', oldPath: 'a.ts' }, 'moved from a.ts'],
  ])('tells the model of %s, and not of its lines', async (_, path, fields, told) => {
    const { entry, pieces } = await triageEdit(path, BASE, HEAD, { fields });

    expect(entry).toMatchObject({ disposition: 'reviewed', view: 'move' });
    expect(JSON.stringify(pieces)).toContain(told);
    expect(JSON.stringify(pieces)).not.toContain('call(');
  });

  test.each([
    ['a rename to another dialect', 'a.ts', { status: 'renamed', oldPath: 'a.js' }, 'reviewed'],
    ['a change into a symlink', 'a.ts', { newMode: '120000' }, 'reviewed'],
  ])('does not hide %s', async (_, path, fields, disposition) => {
    expect((await triageEdit(path, BASE, HEAD, { fields })).entry.disposition).toBe(disposition);
  });

  test.each([
    ['a space in a shell path', 'a.sh', 'rm -r /a/b\n', 'rm -r /a /b\n'],
    ['shell quotes', 'a.sh', 'echo "$a"\n', "echo '$a'\n"],
    ['shell indentation', 'a.sh', 'a\n', '  a\n'],
    ['a YAML dedent', 'a.yml', 'a:\n  b: 1\n  c: 2\n', 'a:\n  b: 1\nc: 2\n'],
    [
      'a dedent in an @openapi comment',
      'a.js',
      '/**\n * @openapi\n * a:\n *   b: 1\n */\n',
      '/**\n * @openapi\n * a:\n * b: 1\n */\n',
    ],
    ['joined operators', 'a.js', 'x = a - -b\n', 'x = a--b\n'],
    ['a CR after a shebang', 'a.js', '#!/bin/node\na()\n', '#!/bin/node\r\na()\r\n'],
    ['a byte order mark', 'a.json', '{}\n', '\uFEFF{}\n'],
    ['a file that never parsed', 'a.js', 'a(]\n', 'a( ]\n'],
    ['a minified line', 'a.js', `${'a();'.repeat(5000)}\n`, `${'a(); '.repeat(5000)}\n`],
  ])('%s is reviewed', async (_, path, base, head) => {
    expect((await triageEdit(path, base, head)).entry.disposition).toBe('reviewed');
  });
});

describe('the sides of a proof', () => {
  test.each([
    ['other lines than the patch', diffOf('a.ts', 'a - b\n', 'b - a\n'), 'a - b\n', 'a-b\n'],
    ['a change that the patch lacks', diffOf('a.ts', 'a()\n', 'a();\n'), 'a()\nb()\n', 'a();\nb();\n'],
    ['no base', diffOf('a.ts', BASE, HEAD), undefined, HEAD],
    ['bytes that are not UTF-8', diffOf('a.ts', BASE, HEAD), Buffer.from(`${BASE}//\xe9`, 'latin1'), `${HEAD}//é`],
  ])('prove nothing if the snapshot has %s', async (_, file, base, head) => {
    const { files } = await triageOf([file], { base: { 'a.ts': base }, head: { 'a.ts': head } });

    expect(files[0].entry.disposition).toBe('reviewed');
  });

  test('include the base even when only comments seem to change', async () => {
    const [base, head] = ["a(' // \\x41');\n", "a(' // A');\n"];

    expect((await triageEdit('a.ts', base, head)).entry.disposition).toBe('formatting');
    expect((await triageEdit('a.ts', base, head, { base: {} })).entry.disposition).toBe('reviewed');
  });

  test('cannot come from a bare patch', async () => {
    const input = { files: [diffOf('a.ts', BASE, HEAD)], snapshot: undefined, settings: Settings.parse({}) };

    expect((await triage(input)).files[0].entry.disposition).toBe('reviewed');
  });
});

describe('a file with real edits too', () => {
  test('shows only the real hunks, even those that keep their letters', async () => {
    const base = [BASE, 'x = a + b;\n', BASE, 'old();\n', 'y = `\n', 'c\n', '`;\n'].join(GAP);
    const head = [HEAD, 'x = a - b;\n', HEAD, 'next();\n', 'y = `\n', ' c\n', '`;\n'].join(GAP);

    const { entry, pieces, hunks } = await triageEdit('a.ts', base, head);

    expect(entry).toMatchObject({ disposition: 'reviewed', formattingLines: 10 });
    expect(pieces[0].hunks).toEqual([hunks[1], hunks[3], hunks[4]]);
  });

  test('reports the new lines and not the reformatted ones beside them', async () => {
    const base = `eval("${githubToken}")\nold()\neval(a,\n  b)\n${GAP}// eval(c)\n`;
    const head = `eval('${githubToken}');\neval(next);\neval(a,\n  b)\n${GAP}eval(c)\n`;

    const { findings } = await triageEdit('a.ts', base, head, { settings });

    expect(findings).toMatchObject([
      { title: 'No eval', startLine: 2 },
      { title: 'No eval', startLine: 13 },
    ]);
  });

  test.each([
    ['a(); // one\n', 'a(); // two\n', 'minor'],
    ['a();\n', '// @ts-ignore\na();\n', 'important'],
    ['a(`\n// one\n`);\n', 'a(`\n// two\n`);\n', 'important'],
  ])('%j to %j is %s, and is read', async (base, head, expected) => {
    expect((await triageEdit('a.ts', base, head)).entry).toMatchObject({ class: expected, disposition: 'reviewed' });
  });
});

describe('chunks', () => {
  // Unindented bodies with blank lines would mislead a guess.
  const functions = (word) =>
    Array.from(
      { length: 60 },
      (_, index) => `// About.\nfunction f${index}() {\n${`${word}(a, b);\n\n`.repeat(23)}}\n`,
    ).join('');

  test.each([
    ['added', '', functions('work')],
    ['deleted', functions('work'), ''],
    ['modified', 'start();\n', `start();\n${functions('work')}`],
  ])('of a file that is %s begin at a function, with its comment', async (status, base, head) => {
    const [, ...later] = (await triageEdit('a.ts', base, head, { fields: { status } })).pieces;

    expect(later.length).toBeGreaterThan(2);
    for (const { hunks } of later) expect(hunks[1].lines[0]).toMatch(/^.\/\/ About/);
  });

  test('are cut between the hunks of different functions', async () => {
    const body = (word) => `${`${word}();\n`.repeat(60)}${GAP}`.repeat(3);
    const text = (word) => `function f() {\n${body(word)}}\nfunction g() {\n${GAP}${body(word)}}\n`;

    const { pieces, hunks } = await triageEdit('a.ts', text('old'), text('next'));

    expect(pieces[0].hunks).toEqual(hunks.slice(0, 3));
  });
});

test('hunks that only reformat are told apart from hunks that change only punctuation', async () => {
  const body = '\tprintln()\n'.repeat(12);
  const documented = (...comments) =>
    `package a\n\n${comments.map((comment, at) => `${comment}\nfunc f${at}() {\n${body}}\n`).join('\n')}`;

  const { entry } = await triageEdit(
    'a.go',
    documented('// One', '//Two', '// Three', '//Four'),
    documented('// One.', '// Two', '// Three?', '// Four'),
  );

  expect(entry).toMatchObject({ disposition: 'reviewed', formattingLines: 4 });
});
