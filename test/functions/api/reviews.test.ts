import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { sweepIfDue } from '../../../local/housekeeping/housekeeping.ts';
import { dataFolder } from '../../../local/storage/data-folder.ts';
import { openHarness, REPO } from '../../support/harness.ts';
import { manyFiles, patchAdding } from '../../support/patches.ts';
import { scripted } from '../../support/scripted-model.ts';
import { until } from '../../support/until.ts';

const FLAWED = patchAdding({ 'a.ts': 'BUG uniqueMarker' });
const CLEAN = patchAdding({ 'a.ts': 'fine' });
const hangsOnFlaws = scripted({ read: (call) => (call.prompt.includes('BUG') ? { fault: 'hang' } : undefined) });

const filesUnder = (dir) =>
  readdirSync(dir, { recursive: true, withFileTypes: true }).flatMap((entry) =>
    entry.isFile() ? [join(entry.parentPath, entry.name)] : [],
  );

describe('the life of a review', () => {
  test('it is keyed by repository, pull request or branch, and type', async () => {
    const { review } = await openHarness();
    const variants = [
      {},
      { branch: 'other' },
      { pr: 7 },
      { type: 'security' },
      { repo: 'another' },
      { branch: undefined },
    ];
    const ids = [];
    for (const options of [...variants, ...variants]) ids.push((await review(CLEAN, options)).id);
    expect(new Set(ids).size).toBe(variants.length);
    expect(ids.slice(variants.length)).toEqual(ids.slice(0, variants.length));
  });

  test('simultaneous requests make one review, and every iteration is kept', async () => {
    const { submit, ended, client } = await openHarness();
    const [first, ...others] = await Promise.all(Array.from({ length: 6 }, () => submit(CLEAN)));
    expect(await ended(first)).toMatchObject({ state: 'approved', iteration: 6 });
    expect(others.map(({ id }) => id)).toEqual(Array(5).fill(first.id));
    expect((await client.iterations(first.id)).map(({ number }) => number)).toEqual([1, 2, 3, 4, 5, 6]);
  });

  test("a person's approval belongs to one iteration", async () => {
    const { review, client } = await openHarness();
    const { id } = await review(FLAWED);
    await expect(client.approve(id, { reason: 'Known', iteration: 2 })).rejects.toMatchObject({
      code: 'stale_iteration',
    });
    expect(await client.approve(id, { reason: 'Known', by: 'ci' })).toMatchObject({
      state: 'approved',
      decision: { action: 'approve', by: 'ci' },
    });
    await expect(client.reject(id, { reason: 'No' })).rejects.toMatchObject({ code: 'illegal_transition' });

    expect(await review(FLAWED)).toMatchObject({ state: 'changes_requested', decision: null });
    expect(await client.iterations(id)).toMatchObject([
      { state: 'approved', decision: { reason: 'Known' } },
      { state: 'changes_requested' },
    ]);
  });

  test('cancelling ends the call in flight, and its cost stays on record', async () => {
    const { submit, ended, client, api } = await openHarness({ answer: hangsOnFlaws });
    const { id } = await submit(FLAWED);
    await until(() => api.calls.length > 0);
    expect((await client.get(id)).progress).toMatchObject({
      stage: 'reviewing',
      filesDone: 0,
      filesTotal: 1,
      capCents: 100,
    });

    expect(await ended(await client.cancel(id, { reason: 'Wrong branch' }))).toMatchObject({
      state: 'cancelled',
      result: null,
      error: null,
    });
    expect((await client.iterations(id))[0].usage.costCents).toBeGreaterThanOrEqual(api.billedCents());
    expect(api.calls).toHaveLength(1);
  });

  test('a new push supersedes a running iteration, whose verdict never lands', async () => {
    const { submit, review, client, api } = await openHarness({ answer: hangsOnFlaws });
    await submit(FLAWED);
    await until(() => api.calls.length > 0);
    const { id, state } = await review(CLEAN);
    expect(state).toBe('approved');
    expect((await client.iterations(id)).map((iteration) => iteration.state)).toEqual(['superseded', 'approved']);
  });

  test('resubmitting keeps the options that it leaves out, and older issues can still be read', async () => {
    const { review, ended, client } = await openHarness();
    const { id } = await review(FLAWED, { maxCost: 0.7, description: 'Why', priority: 'low' });
    const second = await ended(await client.resubmit(id, { source: { kind: 'patch', patch: CLEAN } }));
    expect(second).toMatchObject({ description: 'Why', priority: 'low', result: { usage: { capCents: 70 } } });
    expect([await client.issues(id), await client.issues(id, { iteration: 1 })]).toMatchObject([
      [{ path: 'a.ts', status: 'fixed' }],
      [{ path: 'a.ts', status: 'open' }],
    ]);
  });

  test('only the riskiest files go to the model under a file limit, and long file lists are paged', async () => {
    const { review, runtime } = await openHarness();
    const { id, result } = await review(patchAdding({ ...manyFiles(1200, 1), 'auth/a.ts': 'x' }), { maxFiles: 1 });
    expect(result).toMatchObject({ filesReviewed: 1, filesSkipped: 1200, assessment: 'needs_discussion' });
    expect(result.files).toHaveLength(1201);
    expect(result.files.slice(0, 2)).toMatchObject([
      { path: 'auth/a.ts', disposition: 'reviewed' },
      { reason: 'past the file limit' },
    ]);
    expect(
      (await (await runtime.fetch(new Request(`http://embedded/v1/reviews/${id}`))).json()).result.files,
    ).toHaveLength(1000);
  });

  test('the list is newest first, filtered and paged', async () => {
    const { review, client } = await openHarness();
    const ids = [];
    for (const [index, patch] of [CLEAN, FLAWED, CLEAN, FLAWED].entries())
      ids.push((await review(patch, { pr: index + 1, repo: index < 3 ? REPO : 'x' })).id);
    const listed = async (query) => (await client.list(query)).reviews.map(({ id }) => ids.indexOf(id));
    expect(await listed({})).toEqual([3, 2, 1, 0]);
    expect(await listed({ state: 'approved' })).toEqual([2, 0]);
    expect(await listed({ state: 'changes_requested', repo: REPO, limit: 1 })).toEqual([1]);
    expect(await listed({ cursor: (await client.list({ limit: 3 })).cursor })).toEqual([0]);
  });
});

describe('what is stored', () => {
  test('deleting a review leaves none of its code or findings on disk', async () => {
    const { review, client, home, close } = await openHarness();
    const { id } = await review(patchAdding({ 'uniqueMarker.ts': 'BUG' }));
    await review(FLAWED);
    await client.delete(id);
    await expect(client.get(id)).rejects.toMatchObject({ code: 'not_found' });
    await expect(client.delete(id)).rejects.toMatchObject({ code: 'not_found' });
    expect((await client.list()).reviews).toEqual([]);
    await close();
    expect(filesUnder(join(home, 'blobs'))).toEqual([]);
    expect(filesUnder(home).filter((file) => readFileSync(file).includes('uniqueMarker'))).toEqual([]);
  });

  test('deleting a running review sweeps up its late writes, and asking again starts afresh', async () => {
    const { submit, review, client, runtime, home, api } = await openHarness({ latencyMs: 100 });
    const { id } = await submit(FLAWED);
    await until(() => api.calls.length > 0);
    await client.delete(id);
    await runtime.idle();
    expect(filesUnder(join(home, 'blobs'))).toEqual([]);
    expect(await review(FLAWED)).toMatchObject({ id: expect.not.stringContaining(id), iteration: 1 });
  });

  test('stored source expires, results do not, and resubmitting then says what to do', async () => {
    const { review, client, home } = await openHarness();
    const { id } = await review(FLAWED);
    for (const file of filesUnder(join(home, 'blobs'))) utimesSync(file, 0, 0);
    utimesSync(dataFolder(home).sweepStamp, 0, 0);
    await sweepIfDue(dataFolder(home), console.error);
    expect((await client.get(id)).result.issues).toHaveLength(1);
    await expect(client.resubmit(id)).rejects.toThrow('send the change again');
  });

  test('a record from a newer release is refused, not misread', async () => {
    const { review, client, services } = await openHarness();
    const { id } = await review(CLEAN);
    const row = await services.table.get({ pk: `review#${id}`, sk: 'review' });
    await services.table.put({ ...row, data: { ...row.data, format: 99 } }, row.version);
    await expect(client.get(id)).rejects.toThrow('Upgrade Winnow');
  });
});

describe('a bad request', () => {
  const source = { kind: 'patch', patch: CLEAN };
  test.each([
    ['broken JSON', '{', 400, 'JSON'],
    ['an unknown field', { repo: 'r', source, maxcost: 1 }, 400, 'maxcost'],
    ['a negative cap', { repo: 'r', source, maxCost: -1 }, 400, 'maxCost'],
    [
      'a truncated patch',
      { repo: 'r', source: { kind: 'patch', patch: patchAdding({ 'a.ts': '1\n2\n3' }).slice(0, -3) } },
      422,
      'a.ts',
    ],
    ['an empty patch', { repo: 'r', source: { kind: 'patch', patch: '' } }, 422, 'empty'],
    ['bad settings', { repo: 'r', source, config: 'ignor: []' }, 422, 'ignor'],
    ['an upload that is not there', { repo: 'r', source: { kind: 'upload', patch: 'a'.repeat(32) } }, 422, 'upload'],
  ])('with %s gets a problem that names the cause, and stores nothing', async (_, body, status, cause) => {
    const { runtime, client, home } = await openHarness();
    const response = await runtime.fetch(
      new Request('http://embedded/v1/reviews', {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: typeof body === 'string' ? body : JSON.stringify(body),
      }),
    );
    expect([response.status, response.headers.get('content-type')]).toEqual([status, 'application/problem+json']);
    expect((await response.json()).detail).toContain(cause);
    expect((await client.list()).reviews).toEqual([]);
    expect(filesUnder(home).filter((file) => file.includes('blobs'))).toEqual([]);
  });
});
