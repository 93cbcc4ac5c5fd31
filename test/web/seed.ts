// A real `winnow serve` with the model double behind it, and ways to fill it through the API.
import { WinnowClient } from '../../shared/edges/client/client.ts';
import { startMessagesApi } from '../support/messages-api/server.ts';
import { patchAdding } from '../support/patches.ts';
import { startServe } from '../support/serve.ts';
import { HOSTILE_LINE, HOSTILE_PATH, MARKUP, sampleModel, samplePatch } from './sample-change.ts';

export const SHOP = 'github.com/acme/shop';
export const BILLING = 'github.com/acme/billing';
export const FLAWED = { 'src/total.js': 'export const total = price - tax; // BUG\n' };
export const CLEAN = { 'src/round.js': 'export const round = (cents) => Math.round(cents);\n' };

export async function startWinnow(env = {}) {
  const model = await startMessagesApi({ answer: sampleModel });
  const server = await startServe({ ...model.env, ...env });
  const key = server.env.WINNOW_TOKEN;
  const client = new WinnowClient({ baseUrl: server.url, token: key });
  let pr = 0;

  const submit = (change, request = {}) => {
    const patch = typeof change === 'string' ? change : patchAdding(change);
    return client.submit({ source: { kind: 'patch', patch }, repo: SHOP, pr: ++pr, ...request });
  };
  const ended = async (review) => (review.progress ? ended(await client.get(review.id, { wait: 25 })) : review);
  return {
    url: server.url,
    key,
    client,
    submit,
    ended,
    review: async (change, request = {}) => ended(await submit(change, request)),
    /** Keeps the model from answering until the returned function is called. */
    holdModel() {
      let release;
      const held = new Promise((resolve) => {
        release = resolve;
      });
      model.answer = (call) => held.then(() => sampleModel(call));
      return release;
    },
    async stop() {
      await server.stop();
      await model.close();
    },
  };
}

/** Something for every page to show. */
export async function seed({ client, review, ended }) {
  await client.remember(SHOP, { kind: 'principle', text: 'Amounts are whole cents', domain: 'billing' });
  await client.remember(SHOP, { kind: 'rule', pattern: 'debugger', glob: 'src/**', message: 'Left from debugging' });
  const clean = await review(CLEAN, { repo: BILLING, description: 'Round totals once', type: 'security' });
  const hostile = await review(
    { [HOSTILE_PATH]: `${HOSTILE_LINE}\n` },
    { repo: BILLING, branch: MARKUP, description: `Described ${MARKUP}\n\n<script>alert(1)</script>` },
  );

  const request = { branch: 'coupons', requestedBy: 'User', description: 'Add coupons to the checkout' };
  const first = await review(samplePatch('src/cart.js', 'src/release.js'), request);
  const { id } = first.result.issues.find(({ path }) => path === 'src/release.js');
  await client.changeIssue(first.id, id, { status: 'dismissed', reason: 'A made-up token for the sample' });
  const whole = { kind: 'patch', patch: samplePatch(':!README.md', ':!src/release.js') };
  const sample = await ended(await client.resubmit(first.id, { source: whole }));

  const send = (patch, rest) =>
    client.sendDiff({ source: { kind: 'patch', patch }, repo: SHOP, sender: 'ci', ...rest });
  const hostileDiff = await send(patchAdding({ [HOSTILE_PATH]: HOSTILE_LINE }), { subject: `Sent ${MARKUP}` });
  const diff = await send(samplePatch('src/cart.js', 'src/orders.js'), {
    subject: 'Coupons, first draft',
    branch: 'coupons',
    base: 'main',
  });
  await send(patchAdding(CLEAN), { to: 'release-team', subject: 'Rounding' });
  return { clean, hostile, sample, diff, hostileDiff };
}
