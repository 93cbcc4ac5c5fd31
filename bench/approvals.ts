// node scripts/run.mjs bench/approvals.ts --clones DIR OWNER/NAME...; docs/benchmarks.md has the method.
import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import pMap from 'p-map';
import { startMessagesApi } from '../test/support/messages-api/server.ts';
import { refutesEverything } from '../test/support/scripted-model.ts';
import { measure } from './measure.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    clones: { type: 'string', default: 'clones' },
    dist: { type: 'string', default: 'dist' },
    commits: { type: 'string', default: '30' },
  },
});

/** Why the commit is not approved, if it is not. */
async function causeFor(dir: string, commit: string, parent: string): Promise<string | undefined> {
  const api = await startMessagesApi({ answer: refutesEverything });
  const review = ['review', '--repo', dir, '--base', parent, '--commit', commit, '--format', 'json'];
  const run = await measure([process.execPath, resolve(values.dist, 'winnow.js'), ...review], api.env);
  await api.close();
  if (run.status === 0) return undefined;
  if (run.status === 2) return `failed: ${run.stderr.trim()}`;
  const { issues, files } = JSON.parse(run.stdout).result;
  const causes = [
    ...issues.filter(({ severity }) => /critical|high/.test(severity)).map(({ path, title }) => `${path}: ${title}`),
    ...files.filter(({ disposition }) => disposition === 'unreviewed').map(({ path, reason }) => `${path}: ${reason}`),
  ];
  return `${causes.slice(0, 3).join('; ')} (${causes.length} in all)`;
}

let [total, refused] = [0, 0];
for (const repository of positionals) {
  const dir = join(values.clones, repository);
  const log = ['-C', dir, 'rev-list', '--first-parent', '--parents', `--max-count=${values.commits}`, 'HEAD'];
  const commits = execFileSync('git', log, { encoding: 'utf8', env: { PATH: process.env.PATH } })
    .trim()
    .split('\n');
  const review = async (line: string): Promise<void> => {
    const [commit, parent] = line.split(' ');
    const cause = await causeFor(dir, commit, parent);
    total++;
    if (cause) refused++;
    if (cause) console.log(`${repository} ${commit.slice(0, 10)} ${cause}`);
  };
  await pMap(commits, review, { concurrency: 2 });
}
console.log(`${refused} of ${total} commits were not approved.`);
