import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { submitChange } from '../../../clients/service/submit-change.ts';
import { uploadChange } from '../../../clients/service/upload-change.ts';
import { collectChange } from '../../../shared/edges/checkout/collect-change.ts';
import { startGithub } from '../../support/github/server.ts';
import { openHarness, REPO } from '../../support/harness.ts';
import { patchAdding } from '../../support/patches.ts';
import { createBranch } from '../../support/repository.ts';
import { scratchDir } from '../../support/scratch.ts';
import { HOSTS, openJobs } from '../cli/post-support.ts';
import { ONE_BUG, openService } from './lives-support.ts';

const LATE = { code: 'stale_head', message: expect.stringContaining('newer commit') };

async function openPushes(between = 0) {
  const harness = await openHarness();
  const repository = createBranch({ 'README.md': 'Shop\n' }, { 'a.ts': 'fine();\n' });
  const older = repository.git('rev-parse', 'HEAD').trim();
  const clone = (...flags) => {
    const dir = scratchDir();
    repository.git('clone', '-q', ...flags, `file://${repository.dir}`, dir);
    return { dir, git: (...args) => repository.git('-C', dir, ...args) };
  };
  const early = clone();
  for (let count = 0; count < between; count++) repository.git('commit', '-q', '--allow-empty', '-m', 'More');
  const newer = repository.commit(ONE_BUG);
  async function review({ dir }, key = { pr: 7 }, mode = 'branch') {
    const change = { ...(await collectChange({ dir, mode, base: 'main' })), repo: REPO };
    const request = { repo: REPO, ...key, ...(await uploadChange(harness.client, change)) };
    return harness.ended(await submitChange(harness.client, request, change));
  }
  return { ...harness, repository, older, newer, early, clone, review };
}

test('the job of an older push does not supersede, whatever its clone holds', async () => {
  const { client, older, newer, early, clone, review } = await openPushes(35);
  const { id } = await review(clone());
  const [detached, reset] = [clone(), clone()];
  detached.git('checkout', '-q', older);
  reset.git('reset', '-q', '--hard', older);
  for (const job of [early, detached, reset]) await expect(review(job)).rejects.toMatchObject(LATE);
  writeFileSync(join(early.dir, 'build.log'), 'Done\n');
  await expect(review(early, { pr: 7 }, 'all')).rejects.toMatchObject(LATE);
  expect(await client.get(id)).toMatchObject({ iteration: 1, headCommit: newer, state: 'changes_requested' });
});

test.each([
  ['made the commit', { pr: 7 }, ({ repository }) => repository],
  ['cloned it', { branch: 'feature' }, ({ clone }) => clone()],
])('a developer who %s can go back and forward again', async (_, key, checkoutOf) => {
  const pushes = await openPushes();
  const { older, newer, review } = pushes;
  const checkout = checkoutOf(pushes);
  delete process.env.CI;
  await review(checkout, key);
  checkout.git('reset', '-q', '--hard', 'HEAD~1');
  expect(await review(checkout, key)).toMatchObject({ iteration: 2, headCommit: older, state: 'approved' });
  checkout.git('reset', '-q', '--hard', newer);
  expect(await review(checkout, key)).toMatchObject({ iteration: 3, headCommit: newer });
});

test("without ancestors, the snapshot's log tells", async () => {
  const { submit, ended, repository, early } = await openPushes();
  await ended(await submit(repository));
  await expect(submit(early)).rejects.toMatchObject(LATE);
});

test('a bare patch is late if its head was replaced, and a resubmission goes back', async () => {
  const { review, submit, client, ended } = await openHarness();
  const patch = patchAdding({ 'a.ts': 'fine();\n' });
  await review(patch, { headCommit: 'a'.repeat(40) });
  const { id } = await review(patchAdding(ONE_BUG), { headCommit: 'b'.repeat(40) });
  await expect(submit(patch, { headCommit: 'a'.repeat(40) })).rejects.toMatchObject(LATE);
  const back = await client.resubmit(id, { source: { kind: 'patch', patch }, headCommit: 'a'.repeat(40) });
  expect(await ended(back)).toMatchObject({ iteration: 3, state: 'approved' });
});

test("a git source is late even while the newer one is being fetched, and a host's force-push goes back", async () => {
  const { host, client, deliver, ended, current } = await openService(startGithub);
  const pull = host.open({ files: { 'a.ts': 'fine();\n' } });
  const older = pull.head;
  const pushed = pull.push(ONE_BUG);
  const submit = (head) => client.submit({ pr: 1, source: { kind: 'git', remote: host.remote, base: 'main', head } });
  const newer = await submit(pull.head);
  await expect(submit(older)).rejects.toMatchObject(LATE);
  expect((await ended(newer)).state).toBe('changes_requested');
  await deliver(pushed);
  await deliver(pull.resetTo(older));
  expect(await current()).toMatchObject({ headCommit: older, state: 'approved' });
});

test('`--post` goes back after a force-push, with its data folder kept', async () => {
  const { double, run, check } = await openJobs(HOSTS.GitHub);
  const pull = double.open({ files: { 'a.ts': 'fine();\n' } });
  const [older, env] = [pull.head, { WINNOW_HOME: scratchDir() }];
  pull.push(ONE_BUG);
  await run(pull, { env });
  pull.resetTo(older);
  expect(await run(pull, { env })).toMatchObject({ status: 0, iteration: 2, headCommit: older });
  expect(check(pull)).toBe('success');
});
