// The real API, workflow, storage and SDK in this process, with the double of the Messages API as the model.
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach } from '@jest/globals';
import { uploadChange } from '../../clients/service/upload-change.ts';
import { openRuntime } from '../../local/runtime/runtime.ts';
import { collectChange } from '../../shared/edges/checkout/collect-change.ts';
import { WinnowClient } from '../../shared/edges/client/client.ts';
import { startMessagesApi } from './messages-api/server.ts';
import { scratchDir } from './scratch.ts';
import { passOf, scripted } from './scripted-model.ts';

export const REPO = 'example.com/acme/shop';

/** Gives each piece a reviewer of its own, so that a few short files stand for a change of many units. */
export const APART = { WINNOW_UNIT_TOKENS: '1' };

const open = new Set<{ close(): Promise<void> }>();
afterEach(async () => {
  for (const harness of open) await harness.close();
});

export async function openHarness({
  answer = scripted(),
  env = {},
  adapt = (given) => given,
  serverKey,
  ...apiOptions
} = {}) {
  const api = await startMessagesApi({ answer, ...apiOptions });
  const home = scratchDir();
  const states = [];
  const faults = [];
  let services;
  const runtime = openRuntime({
    env: { WINNOW_HOME: home, ...api.env, ...env },
    serverKey,
    adapt(local) {
      services = adapt({ ...local, retryDelayMs: 0, logFault: (error) => faults.push(error) });
      return services;
    },
    interpreter: { onState: (name) => states.push(name), sleep: () => sleep(5) },
  });
  const client = new WinnowClient({ baseUrl: 'http://embedded', token: serverKey, fetch: runtime.fetch });

  const harness = {
    api,
    client,
    runtime,
    services,
    home,
    /** The workflow states entered so far. */
    states,
    faults,
    /** A request as curl would make it. A body that is not text or bytes is sent as JSON. */
    async http(method, path, { token = serverKey, body, headers } = {}) {
      const isRaw = body === undefined || typeof body === 'string' || ArrayBuffer.isView(body);
      const response = await runtime.fetch(
        new Request(new URL(path, 'http://embedded'), {
          method,
          headers: {
            ...(token && { authorization: `Bearer ${token}` }),
            ...(!isRaw && { 'content-type': 'application/json' }),
            ...headers,
          },
          body: isRaw ? body : JSON.stringify(body),
        }),
      );
      const text = await response.text();
      return { status: response.status, headers: response.headers, body: text && JSON.parse(text) };
    },
    callsTo: (pass) => api.calls.filter((call) => passOf(call) === pass),
    /** @param change A patch, or a repository whose branch is reviewed. */
    async submit(change, options = {}) {
      const fields =
        typeof change === 'string'
          ? { source: { kind: 'patch', patch: change } }
          : await uploadChange(client, {
              ...(await collectChange({ dir: change.dir, mode: 'branch' })),
              repo: options.repo ?? REPO,
            });
      return client.submit({ repo: REPO, branch: 'feature', ...fields, ...options });
    },
    async ended({ id }) {
      await runtime.idle();
      return client.get(id);
    },
    review: async (change, options = {}) => harness.ended(await harness.submit(change, options)),
    async close() {
      open.delete(harness);
      await api.close();
      await runtime.close();
    },
  };
  open.add(harness);
  return harness;
}
