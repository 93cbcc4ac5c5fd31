// Input past each limit, given to the built command and to `winnow serve` with a small heap.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { truncateSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { CLI_PATH } from '../../support/cli.ts';
import { startGitServer } from '../../support/git-server.ts';
import { manyFiles, patchAdding } from '../../support/patches.ts';
import { createBranch, createRepository } from '../../support/repository.ts';
import { scratchDir } from '../../support/scratch.ts';
import { startServe } from '../../support/serve.ts';
import { until } from '../../support/until.ts';
import { ARCHIVES, MEGABYTE, PACKS, uploadPackReply, YAML } from './bombs.ts';
import { EDIT } from './samples.ts';

/** Returns the exit status or HTTP status, and what was said. */
type Run = (nodeOptions?: string) => Promise<string>;

interface Oversized {
  name: string;
  expected: RegExp;
  prepare(): Run;
}

const HEAP_CAP = '--max-old-space-size=128';
const repo = 'example.com/acme/shop';

function saved(content: string, bytes?: number): string {
  const file = join(scratchDir(), 'input');
  writeFileSync(file, content);
  if (bytes) truncateSync(file, bytes);
  return file;
}

function* endless(): Generator<Buffer> {
  const chunk = Buffer.from('+line\n'.repeat(100_000));
  for (;;) yield chunk;
}

function command(args: string[], { cwd = scratchDir(), input = [] } = {}): Run {
  return async (nodeOptions = '') => {
    const env = { ...process.env, WINNOW_HOME: scratchDir(), NODE_OPTIONS: `${HEAP_CAP} ${nodeOptions}` };
    const child = spawn(process.execPath, [CLI_PATH, 'review', '--rules-only', ...args], { cwd, env });
    const source = Readable.from(input);
    source.pipe(child.stdin.on('error', () => source.destroy()));
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return `${status} ${stdout} ${stderr}`.replace(/\s+/g, ' ');
  };
}

/** The server must be none the worse afterwards. */
function served(act: (api) => Promise<string>, env = {}): Run {
  return async (nodeOptions = '') => {
    const server = await startServe({ ...env, NODE_OPTIONS: `${HEAP_CAP} ${nodeOptions}` });
    try {
      const api = apiOf(server);
      const outcome = await act(api);
      return (await api.json('GET', '/v1/health')).status === 'ok' ? outcome : 'unhealthy';
    } finally {
      await server.stop();
    }
  };
}

function apiOf({ url, env }) {
  /** Unlike `fetch`, this reads an answer that comes while the body is still being sent. */
  async function send(method: string, path: string, headers: object, body: Iterable<Buffer | string>): Promise<string> {
    const all = { authorization: `Bearer ${env.WINNOW_TOKEN}`, connection: 'keep-alive', ...headers };
    const outgoing = request(new URL(path, url), { method, headers: all, agent: false });
    const source = Readable.from(body);
    source.pipe(outgoing.on('error', () => source.destroy()));
    const [response] = await once(outgoing, 'response');
    source.destroy();
    const answer = `${response.statusCode} ${await text(response)}`;
    outgoing.destroy();
    return answer;
  }
  const json = async (method: string, path: string, body?: object) =>
    JSON.parse((await send(method, path, body && JSON_BODY, body ? [JSON.stringify(body)] : [])).slice(4));
  return {
    send,
    json,
    async upload(bytes: Buffer): Promise<string> {
      const { id, url: address } = await json('POST', '/v1/uploads', { repo, bytes: bytes.length });
      await send('PUT', address, {}, [bytes]);
      return id;
    },
    async review(fields: object): Promise<string> {
      let review = await json('POST', '/v1/reviews', fields);
      await until(async () => {
        if (review.id) review = await json('GET', `/v1/reviews/${review.id}`);
        return !review.id || ['approved', 'changes_requested', 'cancelled'].includes(review.state);
      });
      return `${review.state ?? review.status} ${JSON.stringify(review.error ?? review)}`;
    },
  };
}

const JSON_BODY = { 'content-type': 'application/json' };
const RAW_BODY = { 'content-type': 'text/x-diff' };
const tooManyFiles = () => patchAdding(manyFiles(20_001, 1));

function fetching(bytes: Buffer): Run {
  const { dir } = createBranch({ a: 'a\n' }, { a: 'b\n' });
  return async (nodeOptions) => {
    const git = await startGitServer({
      repositories: { 'acme/shop.git': dir },
      intercept: (incoming, response) => incoming.method === 'POST' && Boolean(response.end(uploadPackReply(bytes))),
    });
    const source = { kind: 'git', remote: `${git.url}/acme/shop.git`, base: 'main', head: 'feature' };
    return served((api) => api.review({ source }), { WINNOW_ALLOWED_REMOTES: git.url })(nodeOptions).finally(git.close);
  };
}

const patchCase = (name: string, expected: RegExp, make: () => string): Oversized => ({
  name,
  expected,
  prepare: () => command(['--patch', make()]),
});

export const OVERSIZED: Oversized[] = [
  patchCase('20,001 files', /^2 .*limit of 20,000 files/, () => saved(tooManyFiles())),
  patchCase('a patch file of 1 GB', /^2 .*limit of 100 MB/, () => saved(EDIT, 1024 * MEGABYTE)),
  patchCase('a million diffs of one file', /^2 .*limit of 100,000 diffs/, () =>
    saved('--- a\n+++ a\n@@ -1 +1 @@\n-a\n+b\n'.repeat(1e6)),
  ),
  patchCase('a quoted path of 40 MB', /^2 .*limit of 4096 bytes/, () => saved(`--- a\n+++ "${'a/'.repeat(2e7)}"\n`)),
  patchCase('a file with 2 MB of diff', /^3 .*too large/, () =>
    saved(patchAdding({ 'a.ts': 'a();\n'.repeat(350_000) })),
  ),
  patchCase('a file with 60 MB of diff', /^3 .*too large/, () =>
    saved(`--- a.ts\n+++ a.ts\n@@ -0,0 +1,10000000 @@\n${'+a();\n'.repeat(1e7)}`),
  ),
  {
    name: 'standard input that never ends',
    expected: /^2 .*limit of 100 MB/,
    prepare: () => command(['--patch', '-'], { input: endless() }),
  },
  ...Object.entries(YAML).map(([name, yaml]) => ({
    name: `a YAML bomb of ${name}`,
    expected: /^2 .*is not valid YAML/,
    prepare: () => command(['--patch', saved(EDIT), '--config', saved(yaml)]),
  })),
  {
    name: 'a committed .winnow.yml of 3 MB',
    expected: /^2 .*limit of 64 KB/,
    prepare() {
      const keys = Array.from({ length: 300_000 }, (_, n) => `k${n}: 1\n`).join('');
      const { dir, write } = createRepository({ '.winnow.yml': keys, a: 'a\n' });
      write({ a: 'b\n' });
      return command([], { cwd: dir });
    },
  },
  {
    name: 'HTTP: 20,001 files',
    expected: /^413 .*limit of 20,000 files/,
    prepare: () => served((api) => api.send('POST', '/v1/reviews', RAW_BODY, [tooManyFiles()])),
  },
  ...Object.entries({
    'a body of 1 GB': { ...RAW_BODY, 'content-length': 1024 * MEGABYTE },
    'a chunked patch that never ends': RAW_BODY,
    'chunked JSON that never ends': JSON_BODY,
  }).map(([name, headers]) => ({
    name: `HTTP: ${name}`,
    expected: /^413 .*at most \d+ MB/,
    prepare: () => served((api) => api.send('POST', '/v1/reviews', headers, endless())),
  })),
  {
    name: 'HTTP: JSON of 10 million empty objects',
    expected: /^413 .*values/,
    prepare: () => served((api) => api.send('POST', '/v1/reviews', JSON_BODY, [`[${'{},'.repeat(1e7)}{}]`])),
  },
  {
    name: 'HTTP: an upload that runs past its size',
    expected: /^400 .*exactly 1000 bytes/,
    prepare: () =>
      served(async (api) =>
        api.send('PUT', (await api.json('POST', '/v1/uploads', { repo, bytes: 1000 })).url, {}, endless()),
      ),
  },
  ...Object.entries(ARCHIVES).map(([name, make]) => ({
    name: `an archive with ${name}`,
    expected: /^cancelled .*snapshot is damaged/,
    prepare: () =>
      served(async (api) => {
        const [patch, id] = [await api.upload(Buffer.from(EDIT)), await api.upload(make())];
        return api.review({ repo, source: { kind: 'upload', patch, snapshot: { id, format: 'archive' } } });
      }),
  })),
  ...Object.entries(PACKS).map(([name, make]) => ({
    name: `a git pack with ${name}`,
    expected: /^cancelled .*too_large.*over the limit/,
    prepare: () => fetching(make()),
  })),
];
