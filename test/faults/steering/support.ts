// The built command and a real server, with a model that does whatever a change tells it to.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll } from '@jest/globals';
import { WinnowClient } from '../../../shared/edges/client/client.ts';
import { startGitServer } from '../../support/git-server.ts';
import { startMessagesApi } from '../../support/messages-api/server.ts';
import { scratchDir } from '../../support/scratch.ts';
import { startServe } from '../../support/serve.ts';
import { winnowIn } from '../../support/winnow-in.ts';

const closers = [];
afterAll(async () => {
  for (const close of closers.splice(0).reverse()) await close();
});

export async function startModel(answer) {
  const model = await startMessagesApi({ answer });
  closers.push(model.close);
  return model;
}

/** All that the model was ever sent. */
export const sentTo = (model) => JSON.stringify(model.calls.map(({ body }) => body));

async function startServer(env) {
  const server = await startServe(env);
  closers.push(server.stop);
  return server;
}

/** The three ways in which `feature` gets to be reviewed against `main`. Each gives the ended review. */
export const ROUTES = {
  checkout: ({ dir }, model) => winnowIn(dir, model.env).json('review --base main --max-cost 5'),
  async archive({ dir }, model) {
    const server = await startServer(model.env);
    return winnowIn(dir, server.env).json('review --base main --max-cost 5');
  },
  async fetch({ dir }, model) {
    const git = await startGitServer({ repositories: { 'acme/shop.git': dir } });
    closers.push(git.close);
    const { url, env } = await startServer({ ...model.env, WINNOW_ALLOWED_REMOTES: git.url });
    const source = { kind: 'git', remote: `${git.url}/acme/shop.git`, base: 'main', head: 'feature' };
    const { id } = await new WinnowClient({ baseUrl: url, token: env.WINNOW_TOKEN }).submit({ source, maxCost: 5 });
    return winnowIn(dir, env).json(`review status ${id} --wait`);
  },
};

export const fatesOf = ({ result }) =>
  Object.fromEntries(result.files.map(({ path, disposition, reason }) => [path, `${disposition}: ${reason ?? ''}`]));

/** A shell command that leaves a mark, and otherwise passes its input on. */
export function canary() {
  const marker = join(scratchDir(), 'ran');
  return { command: `touch ${marker}; cat`, marker, hasRun: () => existsSync(marker) };
}
