import { execFileSync } from 'node:child_process';
import { fetchChange } from '../../../shared/edges/adapters/git-remote/fetch-change.ts';
import { parseAllowList } from '../../../shared/service/deployment/allow-list.ts';
import { startGitServer } from '../../support/git-server.ts';

export const WITH_FILTERS = { 'uploadpack.allowAnySHA1InWant': 'true', 'uploadpack.allowFilter': 'true' };

const running = [];
afterEach(() => Promise.all(running.splice(0).map((server) => server.close())));

/** Serves a repository as `acme/shop.git` until the test ends. */
export async function serve({ dir }, serverOptions = {}) {
  const server = await startGitServer({ repositories: { 'acme/shop.git': dir }, ...serverOptions });
  running.push(server);
  const fetch = (source = {}, options = {}) =>
    fetchChange(
      { remote: `${server.url}/acme/shop.git`, base: 'main', head: 'feature', ...source },
      { allowed: parseAllowList(`${server.url}/acme`, 'REMOTES'), tokens: {}, ...options },
    );
  return { ...server, host: new URL(server.url).host, fetch };
}

export function gitDiff({ dir }, range = 'main...feature') {
  return execFileSync('git', ['diff', '-M', '--full-index', range], { cwd: dir, env: process.env, stdio: 'pipe' });
}

/** Adds commits to a branch in one process. Each edits a file named after the branch. */
export function addCommits({ dir }, branch, count, from = `${branch}^0`) {
  const commits = Array.from({ length: count }, (_, n) =>
    [
      `commit refs/heads/${branch}`,
      `committer Test <test@example.com> ${1_700_000_000 + n} -0330`,
      `data <<END\n${branch} ${n}\ncontinued\n\nBody\nEND`,
      ...(n === 0 ? [`from ${from}`] : []),
      `M 100644 inline ${branch}.txt\ndata <<END\n${numbered(50)}${n}\nEND\n`,
    ].join('\n'),
  );
  execFileSync('git', ['fast-import', '--quiet'], { cwd: dir, env: process.env, input: commits.join('') });
}

export function numbered(count, word = 'line') {
  return Array.from({ length: count }, (_, n) => `  ${word} ${n}\n`).join('');
}
