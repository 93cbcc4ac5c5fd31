// The built command, a data folder and a stand-in model. It needs no jest, so that bench/crashes.ts can use it too.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI_PATH } from '../../support/cli.ts';
import { startMessagesApi } from '../../support/messages-api/server.ts';
import { scratchDir } from '../../support/scratch.ts';
import { scripted } from '../../support/scripted-model.ts';

const PATIENCE_MS = 120_000;
const INTEGRITY = `console.log(new (require('libsql'))(process.argv[1]).prepare('PRAGMA integrity_check').pluck().all()[0])`;

export async function withRig<T>(apiOptions, use: (rig) => Promise<T>): Promise<T> {
  const api = await startMessagesApi({ answer: scripted(), ...apiOptions });
  const log = join(scratchDir(), 'processes');
  const rig = {
    api,
    cwd: scratchDir(),
    home: join(scratchDir(), 'home'),
    temporary: scratchDir(),
    /** @param options.through A command that runs the one that follows it. */
    start(args, { env, input, through = [], stdout = 'pipe' } = {}) {
      const [program, ...rest] = [...through, process.execPath, CLI_PATH, ...args];
      const own = {
        WINNOW_HOME: rig.home,
        // Gives each file a reviewer of its own, so that small changes make many calls.
        WINNOW_UNIT_TOKENS: '1',
        TMPDIR: rig.temporary,
        ...(through.length === 0 && { TEST_PROCESS_LOG: log }),
      };
      const NODE_OPTIONS = `--require ${JSON.stringify(resolve('test/faults/processes/preload.cjs'))}`;
      const child = spawn(program, rest, {
        cwd: rig.cwd,
        env: { ...process.env, ...api.env, ...own, NODE_OPTIONS, ...env },
        stdio: ['pipe', stdout, 'pipe'],
        timeout: PATIENCE_MS,
        killSignal: 'SIGKILL',
      });
      const output = { stdout: '', stderr: '' };
      for (const name of ['stdout', 'stderr']) {
        child[name]?.setEncoding('utf8').on('data', (text) => {
          output[name] += text;
        });
      }
      child.stdin.on('error', () => {}).end(input);
      const done = new Promise((finish, reject) => {
        child.on('error', reject).on('close', (code, signal) => finish({ status: code ?? signal, ...output }));
      });
      return { child, output, done };
    },
    run: (args, options?) => rig.start(args, options).done,
    /** For a command that must be able to run. */
    async json(args, options?) {
      const { status, stdout, stderr } = await rig.run([...args, '--format', 'json'], options);
      assert.ok([0, 1, 3].includes(status) && stdout, `winnow ${args.join(' ')} exited with ${status}: ${stderr}`);
      return { status, ...JSON.parse(stdout) };
    },
    /** Those that this rig started, or that they did. */
    living: () =>
      (existsSync(log) ? readFileSync(log, 'utf8').split('\n').filter(Boolean) : [])
        .map((line) => ({ pid: Number.parseInt(line, 10), script: line.slice(line.indexOf(' ') + 1) }))
        .filter(stillRuns),
  };
  try {
    return await use(rig);
  } finally {
    for (const { pid } of rig.living()) kill(pid);
    await api.close();
  }
}

/** A zombie has no command line, and an id that was used again has another. */
function stillRuns({ pid, script }) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(script);
  } catch {
    return false;
  }
}

export function kill(pid) {
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

export async function eventually(what, condition) {
  for (const giveUpAt = Date.now() + PATIENCE_MS; !(await condition()); await sleep(1)) {
    assert.ok(Date.now() < giveUpAt, `Gave up waiting until ${what}.`);
  }
}

/** In a process of its own, since libsql keeps a file open until it is garbage collected. */
export function assertIntact(home, through = []) {
  const [program, ...args] = [...through, process.execPath, '-e', INTEGRITY, join(home, 'winnow.db')];
  const { stdout, stderr } = spawnSync(program, args, {
    encoding: 'utf8',
    env: { ...process.env, NODE_PATH: resolve('node_modules') },
  });
  assert.equal(stdout + stderr, 'ok\n');
}

export function leftovers(home, temporary) {
  const drafts = readdirSync(home, { recursive: true }).filter((path) => /@draft|@blob./.test(path));
  return [...drafts, ...readdirSync(temporary)].join(' ');
}
