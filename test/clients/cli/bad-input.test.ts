import { readdirSync } from 'node:fs';
import { createRepository } from '../../support/repository.ts';
import { patchAdding, winnowIn } from '../../support/winnow-in.ts';

const repository = createRepository({ 'a.py': 'x = 1\n' });
repository.write({ 'cut.patch': patchAdding('b.py').replace('+1 @@', '+1,9 @@'), 'bad.yml': 'maxCost: plenty\n' });

test.each([
  ['review stauts abc', /unknown command 'review stauts'/],
  ['review --max-cost 99999 --format json', /--max-cost is not valid/],
  ['review --rules-only --model m', /cannot be used with --model/],
  ['review --mode staged --base main', /cannot be used with --mode staged/],
  ['review --base nowhere', /nowhere/],
  ['review --repo ..', /not in a git repository/],
  ['review --patch missing.patch', /Cannot read missing\.patch: there is no such file/],
  ['review --patch cut.patch', /b\.py/],
  ['review --config bad.yml', /bad\.yml.*maxCost/],
])('%s gives one message, exits 2 and stores nothing', async (line, message) => {
  const { run, home } = winnowIn(repository.dir);
  const { status, stdout, stderr } = await run(line);
  expect(stderr).toMatch(message);
  expect(stderr).toMatch(/^winnow: [^\n]+\n$/);
  expect({ status, stdout, stored: readdirSync(home) }).toEqual({ status: 2, stdout: '', stored: [] });
});
