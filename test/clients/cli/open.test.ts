import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@jest/globals';
import { spawnCli } from '../../support/cli.ts';
import { patchAdding } from '../../support/patches.ts';
import { scratchDir } from '../../support/scratch.ts';
import { startServe } from '../../support/serve.ts';
import { until } from '../../support/until.ts';
import { CONFLICT } from '../../support/winnow-in.ts';

/** Reviews a flawed patch with --open. The system's opener only records its argument. */
async function reviewAndOpen(env = {}, openerStatus = 0) {
  const bin = scratchDir();
  const record = join(bin, 'opened');
  const script = `#!/bin/sh\nprintf %s "$1" > ${record}.part\nmv ${record}.part ${record}\nexit ${openerStatus}\n`;
  for (const name of ['xdg-open', 'open']) writeFileSync(join(bin, name), script, { mode: 0o755 });
  const running = spawnCli(['review', '--patch', '-', '--open'], {
    env: { WINNOW_HOME: scratchDir(), PATH: `${bin}:${process.env.PATH}`, ...env },
    input: patchAdding({ 'a.py': CONFLICT }),
  });
  await until(() => existsSync(record) || running.child.exitCode !== null);
  return { ...running, target: readFileSync(record, 'utf8') };
}

test("without a server it serves under a key of its own until Ctrl-C, and exits with the review's status", async () => {
  const { child, output, done, target } = await reviewAndOpen({ WINNOW_TOKEN: 'long-lived' }, 3);
  try {
    const [, url, path, key] = /^(http:\/\/127\.0\.0\.1:\d+)(\/reviews\/\w+)#key=([0-9a-f]{64})$/.exec(target);
    const answer = await fetch(`${url}/v1${path}`, { headers: { authorization: `Bearer ${key}` } });
    expect(await answer.json()).toMatchObject({ state: 'changes_requested' });
    await until(() => output.stderr.includes('Ctrl-C'));
    expect(output.stderr).toContain(`No browser could be opened. The review is at ${target}`);
  } finally {
    child.kill('SIGINT');
  }
  expect((await done).status).toBe(1);
});

test("a server's key reaches the browser through no command line, file or log", async () => {
  const { url, env, stop } = await startServe();
  try {
    const { done, target } = await reviewAndOpen(env);
    const file = fileURLToPath(target);
    const page = readFileSync(file, 'utf8');
    expect(statSync(dirname(file)).mode & 0o077).toBe(0);
    const next = /url=([^"]+)/.exec(page)[1];
    expect((await fetch(new URL('/guess', next))).status).toBe(404);
    const link = (await fetch(next, { redirect: 'manual' })).headers.get('location');
    expect(link.replace(/reviews\/\w+/, 'reviews/ID')).toBe(`${url}/reviews/ID#key=${env.WINNOW_TOKEN}`);
    const { status, stdout, stderr } = await done;
    expect([status, existsSync(file)]).toEqual([1, false]);
    expect(target + page + stdout + stderr).not.toContain(env.WINNOW_TOKEN);

    const failed = await (await reviewAndOpen(env, 3)).done;
    expect(failed.stderr).toMatch(/No browser could be opened\. The review is at \S+\/reviews\/\w+\n/);
  } finally {
    await stop();
  }
});
