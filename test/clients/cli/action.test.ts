import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';
import { scratchDir } from '../../support/scratch.ts';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const { steps } = parse(readFileSync(join(ROOT, 'action.yml'), 'utf8')).runs;

test('no script of the action holds an expression', () => {
  expect(steps.filter(({ run }) => /\$\{\{/.test(run ?? ''))).toEqual([]);
});

test("the action's inputs reach the command as plain values, and its status ends the step", () => {
  const cwd = scratchDir();
  const temp = scratchDir();
  const inputs = { PR: '7', TYPE: 'full', MAX_COST: '1 $(touch ran)', FAIL_ON: 'never', FORMAT: 'text' };
  const runner = { GITHUB_ACTION_PATH: ROOT, RUNNER_TEMP: temp, GITHUB_OUTPUT: join(temp, 'output') };
  const { run } = steps.find(({ id }) => id === 'review');
  const env = { ...process.env, ...inputs, ...runner };
  const { status, stdout, stderr } = spawnSync('bash', ['-eo', 'pipefail', '-c', run], { cwd, env, encoding: 'utf8' });
  expect([status, readdirSync(cwd)]).toEqual([2, []]);
  expect(stderr).toContain("'1 $(touch ran)' is invalid");
  expect(stdout).toMatch(/^::stop-commands::(.+)\n::\1::\n$/);
});
