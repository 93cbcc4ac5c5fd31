import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { commandEnvironment } from '../../../clients/vscode/connection/environment.ts';
import { KeyStore } from '../../../clients/vscode/connection/key-store.ts';
import { allowedCap, reviewArguments } from '../../../clients/vscode/connection/review-request.ts';
import { Reviews } from '../../../clients/vscode/connection/reviews.ts';
import { commandRunner } from '../../../clients/vscode/connection/run-command.ts';
import { CLI_PATH } from '../../support/cli.ts';
import { scratchDir } from '../../support/scratch.ts';
import { reviewWith } from './support.ts';

describe('keys', () => {
  const secrets = new Map();
  const keys = new KeyStore({
    get: async (name) => secrets.get(name),
    store: async (name, value) => void secrets.set(name, value),
    delete: async (name) => void secrets.delete(name),
  });
  const environment = (settings, env = {}) =>
    commandEnvironment({ server: '', anthropic: '', ...settings }, env, (kind, address) => keys.find(kind, address));
  beforeEach(async () => {
    await keys.keep('anthropic', 'https://api.anthropic.com', 'stored');
    await keys.keep('server', 'https://a.test', 'for-a');
  });

  test('a stored key comes before the environment, until it is forgotten', async () => {
    expect(await environment({}, { ANTHROPIC_API_KEY: 'env' })).toEqual({
      ANTHROPIC_API_KEY: 'stored',
      ELECTRON_RUN_AS_NODE: '1',
    });
    await keys.forgetAll();
    expect((await environment({}, { ANTHROPIC_API_KEY: 'env' })).ANTHROPIC_API_KEY).toBe('env');
  });

  test('a stored key goes to no other address', async () => {
    expect(await environment({ anthropic: 'https://b.test' })).not.toHaveProperty('ANTHROPIC_API_KEY');
    expect(await environment({}, { ANTHROPIC_BASE_URL: 'https://b.test' })).not.toHaveProperty('ANTHROPIC_API_KEY');
    await expect(environment({ server: 'https://a.test/other' })).rejects.toMatchObject({ code: 'no_server_key' });
  });

  test("the environment's key stays with the environment's address", async () => {
    const env = { WINNOW_URL: 'https://b.test/', WINNOW_TOKEN: 'for-b' };
    expect(await environment({}, env)).toMatchObject({ WINNOW_URL: 'https://b.test', WINNOW_TOKEN: 'for-b' });
    await expect(environment({ server: 'https://c.test' }, env)).rejects.toMatchObject({ code: 'no_server_key' });
  });

  test("a review on a server gets that server's key, however the address is spelled, and no other", async () => {
    expect(await environment({ server: 'HTTPS://A.test:443/' }, { ANTHROPIC_API_KEY: 'env', Winnow_Url: 'x' })).toEqual(
      {
        WINNOW_URL: 'https://a.test',
        WINNOW_TOKEN: 'for-a',
        ELECTRON_RUN_AS_NODE: '1',
      },
    );
  });

  test.each(['wnw_pasted', 'https://me:pw@a.test', 'https://a.test/v1'])(
    '%s is refused without being quoted',
    async (server) => {
      await expect(environment({ server })).rejects.toThrow(
        /^winnow.serverUrl must be a bare address[^@]*http:\/\/\.$/,
      );
    },
  );
});

test('the manifest keeps addresses, the command and untrusted workspaces out of reach', () => {
  const { capabilities, contributes } = JSON.parse(readFileSync('clients/vscode/package.json', 'utf8'));
  const { properties } = contributes.configuration;
  expect(capabilities.untrustedWorkspaces.supported).toBe(false);
  for (const name of ['serverUrl', 'anthropicBaseUrl', 'command'])
    expect(properties[`winnow.${name}`].scope).toBe('machine');
  const docs = readFileSync('docs/vscode.md', 'utf8');
  for (const name of Object.keys(properties)) expect(docs).toContain(`\`${name}\``);
});

test('a workspace can lower the cap but not raise it', () => {
  expect([allowedCap(2, 0.5), allowedCap(2, 50), allowedCap(null, 0.5), allowedCap(undefined, 50)]).toEqual([
    0.5,
    2,
    0.5,
    undefined,
  ]);
  expect(() => allowedCap('lots', null)).toThrow('winnow.maxCost');
});

test('the base is given only for a branch, and cannot pass for a flag', () => {
  const request = { root: '/r', type: 'full', base: '--post', suggestions: true };
  expect(reviewArguments({ ...request, mode: 'branch' }).at(-1)).toBe('--base=--post');
  expect(reviewArguments({ ...request, mode: 'auto' }).join(' ')).not.toContain('--base');
});

describe('following a review', () => {
  const progress = { stage: 'reviewing', filesDone: 1, filesTotal: 2, costCents: 1, capCents: 100 };
  const running = reviewWith(null, { state: 'under_review', progress });
  const follow = async (...answers) => {
    const asked = [];
    const reviews = new Reviews(async (_, args) => {
      asked.push(args[1]);
      const answer = answers.shift();
      if (answer instanceof Error) throw answer;
      return answer;
    });
    const { state } = await reviews
      .follow(running, AbortSignal.abort(), () => {})
      .catch(({ code }) => ({ state: code }));
    return [state, ...asked];
  };

  test('cancels it when asked to', async () => {
    expect(await follow(running, reviewWith(null, { state: 'cancelled' }))).toEqual(['cancelled', 'status', 'cancel']);
  });

  test('keeps a result that arrived before the cancellation', async () => {
    expect(await follow(running, new Error('ended'), reviewWith())).toEqual(['approved', 'status', 'cancel', 'status']);
  });

  test("leaves someone else's iteration running", async () => {
    expect(await follow({ ...running, iteration: 2 })).toEqual(['superseded', 'status']);
  });
});

describe('running the command', () => {
  const run = (source) => {
    const script = join(scratchDir(), 'winnow.js');
    writeFileSync(script, source);
    return commandRunner(script, {})(z.object({ ok: z.boolean() }), []);
  };

  test('a verdict that is not approval is no failure', async () => {
    expect(await run('console.log(\'{"ok":true}\'); process.exitCode = 1')).toEqual({ ok: true });
  });

  test("a failure keeps the command's code", async () => {
    const failing = commandRunner(CLI_PATH, process.env)(z.unknown(), ['review', `--repo=${scratchDir()}`]);
    await expect(failing).rejects.toMatchObject({
      code: 'no_repository',
      message: expect.stringContaining('git repo'),
    });
  });

  test.each([
    ['process.exitCode = 9', /ended with status 9/],
    ['console.log("hello")', /cannot read/],
  ])('%s gives a clear error', (source, message) => expect(run(source)).rejects.toThrow(message));
});
