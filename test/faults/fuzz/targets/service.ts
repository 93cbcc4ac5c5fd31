// The HTTP API, and the output of real git.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { openRuntime } from '../../../../local/runtime/runtime.ts';
import { once } from '../../../../shared/core/base/once.ts';
import { parsePatch } from '../../../../shared/core/diff/parse-patch.ts';
import { openCheckoutSnapshot } from '../../../../shared/edges/checkout/checkout-snapshot.ts';
import { collectChange } from '../../../../shared/edges/checkout/collect-change.ts';
import { createRepository } from '../../../support/repository.ts';
import { scratchDir } from '../../../support/scratch.ts';
import { AWKWARD, mutated, mutatedJson, oneOf, phrase } from '../mutate.ts';
import { EDIT, SETTINGS } from '../samples.ts';
import type { Target } from '../target.ts';

const repo = 'example.com/acme/shop';
const source = { kind: 'patch', patch: EDIT };
let opened;

/** With no model and no allowed address, so that no request can leave the process. */
const service = once(async () => {
  const faults = [];
  const runtime = openRuntime({
    env: { WINNOW_HOME: scratchDir() },
    adapt: (services) => ({ ...services, logFault: (error) => faults.push(error) }),
  });
  opened = runtime;
  const send = (method: string, path: string, body?: string, type = 'application/json') =>
    runtime.fetch(new Request(`http://embedded/v1/${path}`, { method, body, headers: { 'content-type': type } }));
  const submit = async (branch: string) =>
    (await send('POST', 'reviews', JSON.stringify({ repo, branch, source }))).json();
  const [{ id }] = [await submit('one'), await submit('two')];
  await runtime.idle();
  const { cursor } = await (await send('GET', 'reviews?limit=1')).json();

  return async (method: string, path: string, body?: string, type?: string): Promise<boolean> => {
    const response = await send(method, path.replace('ID', id).replace('CURSOR', cursor), body, type);
    const text = await response.text();
    await runtime.idle();
    assert.deepEqual(faults.splice(0), []);
    assert.ok(response.status < 500, text);
    if (!response.ok) assert.match(JSON.parse(text).code, /^[a-z_]+$/);
    return response.ok;
  };
});

export const closeService = async () => opened?.close();

const options = { maxCost: 0.5, maxFiles: 3, parallel: 2, model: 'claude-sonnet-5-6', description: 'Why' };
const principle = { kind: 'principle', text: 'Log no tokens', domain: 'general', conviction: 0.5 };
const rule = { kind: 'rule', glob: '*.ts', pattern: 'eval', severity: 'high', message: 'No eval' };
const BODIES = {
  reviews: { repo, branch: 'b', pr: 1, type: 'full', priority: 'normal', headCommit: 'abc', source, ...options },
  quotes: { repo, source, config: SETTINGS },
  uploads: { repo, bytes: 10 },
  'reviews/ID/resubmit': options,
  'reviews/ID/approve': { reason: 'Fine', by: 'me', iteration: 1 },
  'reviews/ID/cancel': { reason: 'Stop' },
  [`memory?repo=${repo}`]: rule,
  [`memory/import?repo=${repo}`]: { version: 1, entries: [principle, rule] },
  keys: { name: 'ci', role: 'submit', repos: 'example.com/*' },
  diffs: { repo, to: 'me', subject: 'Look', source },
};
const QUERIES = [
  `reviews?repo=${repo}&state=approved&type=full&limit=1`,
  'reviews?limit=1&cursor=CURSOR',
  'reviews/ID/issues?iteration=1&cursor=0',
  'reviews/ID/files?cursor=0',
  'reviews/ID/diff?path=src/cart.ts&iteration=1',
  `memory?repo=${repo}&limit=1&cursor=rule.`,
  'diffs?to=me&limit=2',
  'usage',
];
const QUERY_WORDS = [
  ...'&=/#.-09',
  '%00',
  '%ff',
  '%ed%a0%80',
  '1e99',
  '&cursor=W10',
  '&cursor=',
  '&limit=',
  'a'.repeat(3000),
];

const fileName = phrase(
  [...AWKWARD.filter((text) => text.isWellFormed() && !/[\0/]/.test(text)), ...'a-:?[#', ' b', '->'],
  4,
  1,
);

export const serviceTargets: Target[] = [
  {
    name: 'a damaged body is answered, and causes no fault',
    runs: 300,
    inputs: oneOf(Object.keys(BODIES)).chain((path) =>
      fc.tuple(
        fc.constant(path),
        fc.oneof(
          { arbitrary: mutatedJson([BODIES[path]]), weight: 3 },
          mutated([JSON.stringify(BODIES[path])], [...'{}[],:"']),
        ),
      ),
    ),
    check: async ([path, body]) => (await service())('POST', path, body),
  },
  {
    name: 'a damaged path, query or cursor is answered, and causes no fault',
    runs: 300,
    inputs: mutated(QUERIES, QUERY_WORDS, 2),
    check: async (path) => (await service())('GET', path),
  },
  {
    name: "a raw patch's damaged query is answered, and causes no fault",
    runs: 30,
    inputs: mutated([`repo=${repo}&pr=1&maxCost=0.5&rulesOnly=true`], QUERY_WORDS, 2),
    check: async (query) => (await service())('POST', `reviews?${query}`, EDIT, 'text/x-diff'),
  },
  {
    name: "files of any name come back from git's output",
    runs: 4,
    inputs: fc.tuple(fc.uniqueArray(fileName, { minLength: 8 }), oneOf(['staged', 'uncommitted'])),
    async check([names, mode]) {
      const contents = (suffix: string, chosen: string[]) =>
        Object.fromEntries(chosen.map((name) => [name, `${JSON.stringify(name)} ${suffix}\n`]));
      const { dir, git, write } = createRepository(contents('before', names.slice(0, 4)));
      write(contents('after', names));
      if (mode === 'staged') git('add', '-A');
      const change = await collectChange({ dir, mode });
      assert.deepEqual((await parsePatch(change.patch)).map(({ path }) => path).sort(), names.toSorted());
      const held = await openCheckoutSnapshot(change.snapshot).read('head', names);
      assert.deepEqual(
        Object.fromEntries([...held].map(([name, bytes]) => [name, `${bytes}`])),
        contents('after', names),
      );
    },
  },
];
