import { runCli } from '../../../../support/cli.ts';
import { createBranch } from '../../../../support/repository.ts';

test('the built command starts the parser', async () => {
  const { dir } = createBranch({ 'a.py': "x=f('a')\n" }, { 'a.py': 'x = f("a")\n' });

  const { stdout } = await runCli(['review', '--format', 'json'], { cwd: dir });

  expect(JSON.parse(stdout).result.files).toMatchObject([{ path: 'a.py', disposition: 'formatting' }]);
});
