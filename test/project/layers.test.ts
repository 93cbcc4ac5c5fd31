import { spawnSync } from 'node:child_process';
import { posix } from 'node:path';
import { createRepository } from '../support/repository.ts';

function check(files) {
  const project = createRepository();
  project.write(files);
  return spawnSync(process.execPath, ['scripts/check-layers.mjs', project.dir], { env: process.env, encoding: 'utf8' });
}

const importing = (folder, name) => `import '${name.endsWith('.ts') ? posix.relative(folder, name) : name}';\n`;

const REFUSED = [
  ['shared/core/diff', 'shared/core/review/issue.ts'],
  ['shared/core/review', 'shared/contracts/api/requests.ts'],
  ['shared/pipeline/plan', '@anthropic-ai/sdk'],
  ['statemachine', 'aws-cdk-lib/aws-stepfunctions'],
  ['functions/api', 'shared/edges/adapters/aws/s3-blobs.ts'],
  ['local', 'clients/cli/main.ts'],
  ['local', 'functions/entries/api.ts'],
  ['clients/cli', 'shared/service/store/review-store.ts'],
  ['clients/mcp', 'test/support/harness.ts'],
  ['clients/web', 'node:fs/promises'],
];

test('lint refuses each import that crosses a boundary', () => {
  const { status, stderr } = check(
    Object.fromEntries(REFUSED.map(([folder, name], n) => [`${folder}/case-${n}.ts`, importing(folder, name)])),
  );
  const refused = [...stderr.matchAll(/case-(\d+)\.ts may not/g)].map(([, n]) => Number(n));
  expect([status, refused.sort((a, b) => a - b)]).toEqual([1, REFUSED.map((_, n) => n)]);
});

test('lint passes those that follow the order', () => {
  const files = {
    'shared/edges/adapters/a.ts': "import '@anthropic-ai/sdk';\n",
    'local/a.ts': importing('local', 'shared/edges/checkout/git.ts'),
  };
  expect(check(files)).toMatchObject({ status: 0, stderr: '' });
});

test.each([
  [
    'files, through a type',
    { 'local/a.ts': "import type {\n  B,\n} from './b.ts';\n", 'local/b.ts': "await import('./a.ts');\n" },
  ],
  ['folders', { 'local/a.ts': "import './x/b.ts';\n", 'local/x/c.ts': "export * from '../d.ts';\n" }],
  [
    'sibling folders, through a subfolder',
    { 'local/x/deep/a.ts': "import '../../y/b.ts';\n", 'local/y/c.ts': "import '../x/d.ts';\n" },
  ],
])('lint refuses a circle of %s', (_, files) => {
  expect(check(files)).toMatchObject({ status: 1, stderr: expect.stringContaining('A circle') });
});
