import { parsePatch } from '../../../../shared/core/diff/parse-patch.ts';
import { MASK } from '../../../../shared/core/secrets/secret.ts';
import { githubToken, keyBody, password, privateKey } from '../../../support/fake-secrets.ts';
import { createBranch } from '../../../support/repository.ts';
import { changed, hunk, triageOf } from './changes.ts';

const plus = (lines) => lines.map((line) => `+${line}`);
const findingsIn = async (path, lines, settings) => (await triageOf([changed(path, lines)], { settings })).findings;

describe('the secrets check', () => {
  test('masks every kind of line and reports only the added one', async () => {
    const lines = [' ', '-', '+'].map((sign) => `${sign}use("${githubToken}");`);

    const result = await triageOf([changed('a.ts', [], { hunks: [hunk(lines, 10, `f("${githubToken}")`)] })]);

    expect(result.findings).toMatchObject([{ severity: 'critical', source: 'check', startLine: 11, endLine: 11 }]);
    expect(JSON.stringify(result)).not.toContain(githubToken);
  });

  test('runs on a generated file, and keeps its masked hunks for the report', async () => {
    const settings = { ignore: ['dist/'] };
    const { files, findings } = await triageOf([changed('dist/a.js', [`+${githubToken}`])], { settings });

    expect(findings).toHaveLength(1);
    expect(files).toMatchObject([{ hunks: [{ lines: [`+${MASK}`] }], pieces: [] }]);
  });

  test('reports a private key once', async () => {
    expect(await findingsIn('deploy.pem', plus(privateKey))).toMatchObject([{ startLine: 2, endLine: 14 }]);
  });

  test.each([
    ['src/db.py', `password = "${password}"`, ['high']],
    ['.env', `DB_PASSWORD=${password}`, ['high']],
    ['README.md', githubToken, ['critical']],
    ['test/a.test.ts', githubToken, ['medium']],
    ['test/a.test.ts', `password = "${password}"`, []],
    ['.env', 'PORT=3000', []],
    ['.env.example', 'DB_PASSWORD=change-me-1-2-3', []],
    ['src/db.py', 'password = os.environ["DB_PASSWORD"]', []],
    ['compose.yml', 'POSTGRES_PASSWORD: postgres', []],
    ['README.md', ['ghp', 'x'.repeat(36)].join('_'), []],
  ])('weighs a line of %s by how certain it is (%#)', async (path, line, severities) => {
    expect((await findingsIn(path, [`+${line}`])).map(({ severity }) => severity)).toEqual(severities);
  });

  test('lists ten blockers a file, and one more that stands for the rest', async () => {
    const findings = await findingsIn('a.ts', plus(Array(14).fill(githubToken)));

    expect(findings).toHaveLength(11);
    expect(findings[10]).toMatchObject({ severity: 'critical', body: expect.stringContaining('4 more') });
  });

  test('lists three warnings a file, and counts the rest', async () => {
    const findings = await findingsIn('test/a.test.ts', plus(Array(10).fill(githubToken)));

    expect(findings).toHaveLength(3);
    expect(findings[2].body).toContain('7 more');
  });

  test('lets no value through from real diffs, nor from the headings that git gives their hunks', async () => {
    const variables = Array.from({ length: 20 }, (_, index) => `NAME_${index}=hidden${index}`).join('\n');
    const key = privateKey.join('\n');
    const cutByGit = `const ${'a'.repeat(45)} = make("${githubToken}");\n${'\n'.repeat(9)}`;
    const { git } = createBranch(
      { '.env': variables, 'key.txt': key, 'a.js': cutByGit },
      {
        '.env': null,
        'values.txt': variables.replace('hidden12', 'hidden99'),
        'key.txt': key.replace(keyBody[6], keyBody[0]),
        'a.js': `${cutByGit}run();\n`,
      },
    );

    const result = await triageOf(await parsePatch(Buffer.from(git('diff', '-M', 'main'))));

    expect(result.files.map(({ pieces }) => pieces.length)).toEqual([1, 1, 1]);
    const secrets = ['hidden', githubToken.slice(0, 12), ...keyBody];
    expect(secrets.filter((secret) => JSON.stringify(result).includes(secret))).toEqual([]);
  });
});

describe('the conflict check', () => {
  const conflict = ['<<<<<<< HEAD', 'a', '=======', 'b', '>>>>>>> feature'];

  test.each(['a.ts', 'README.md', 'yarn.lock'])('reports a conflict in %s once', async (path) => {
    expect(await findingsIn(path, plus(conflict))).toMatchObject([{ severity: 'high', startLine: 1, endLine: 5 }]);
  });

  test('reports a marker left alone in code', async () => {
    expect(await findingsIn('a.ts', [' a', '+>>>>>>> feature\r'])).toMatchObject([{ startLine: 2 }]);
  });

  test.each([
    ['an underline', plus(['Heading', '=======', 'Heading', '>>>>>>>'])],
    ['a nested quote', plus(['>>>>>>> quoted'])],
    ['a fenced example', plus(['```', ...conflict, '```'])],
    ['a conflict being removed', conflict.map((line) => `-${line}`)],
  ])('does not report %s', async (_, lines) => {
    expect(await findingsIn('guide.md', lines)).toEqual([]);
  });
});

describe('watch rules', () => {
  const rules = [{ glob: 'src/**', pattern: '\\beval\\(', severity: 'high', message: 'Do not use eval' }];
  const lines = [' eval(a)', '-eval(b)', '+x = eval(c)', '+medieval(d)'];

  test('report added lines of the files that they watch', async () => {
    expect(await findingsIn('src/a.js', lines, { rules })).toMatchObject([
      { severity: 'high', category: 'rule', title: 'Do not use eval', startLine: 2 },
    ]);
    expect(await findingsIn('tools/a.js', lines, { rules })).toEqual([]);
  });

  test('are refused by name when RE2 cannot run them', async () => {
    await expect(findingsIn('a.js', lines, { rules: [{ pattern: '(a)\\1', message: 'No' }] })).rejects.toThrow(
      'rules[0].pattern "(a)\\1"',
    );
  });
});
