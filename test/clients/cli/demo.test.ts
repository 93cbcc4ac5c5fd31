import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from '../../support/scratch.ts';
import { winnowIn } from '../../support/winnow-in.ts';

test("the demo runs on checks alone, whatever the user's git settings", async () => {
  const home = scratchDir();
  writeFileSync(join(home, 'ignore'), '*.gif\n');
  writeFileSync(join(home, '.gitconfig'), `[commit]\ngpgsign = true\n[core]\nexcludesFile = ${home}/ignore\n`);

  const demo = await winnowIn(scratchDir(), { HOME: home, TMPDIR: scratchDir() }).json('demo');

  expect(demo).toMatchObject({ status: 0, state: 'changes_requested', result: { model: null, complete: false } });
  const { issues, files } = demo.result;
  expect(issues.map(({ source, path }) => `${source} ${path}`).sort()).toEqual([
    'check README.md',
    'check src/release.js',
    'check src/reports/taxes/harbour.js',
  ]);
  expect(demo.result.edits).toContainEqual(expect.objectContaining({ files: 379, variants: [expect.anything()] }));
  expect(Object.fromEntries(files.map(({ path, disposition }) => [path, disposition]))).toMatchObject({
    'package-lock.json': 'unreviewed',
    'assets/coupon.gif': 'opaque',
    'src/cart.js': 'unreviewed',
  });
  expect(demo.stderr).toContain('ANTHROPIC_API_KEY');
  const [token] = /ghp_\w+/.exec(readFileSync(join(demo.origin.dir, 'src/release.js'), 'utf8'));
  expect(JSON.stringify(demo)).not.toContain(token);
});
