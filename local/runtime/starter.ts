import { spawn } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import type { ExecutionInput, WorkflowStarter } from '../../shared/contracts/ports/ports.ts';
import { messageOf, WinnowError } from '../../shared/core/base/errors.ts';
import { type ExecutionLock, openExecutionLocks } from '../storage/execution-locks.ts';

export interface LocalStarterOptions {
  /** The folder of lock files, shared by every process that uses the same data. */
  dir: string;
  run: (input: ExecutionInput) => Promise<void>;
  /** Runs each execution as `node script NAME INPUT_JSON`, in a process that outlives this one. */
  detachTo?: { script: string; env: NodeJS.ProcessEnv };
}

export interface ExecutionWatcher {
  began(name: string, input: ExecutionInput): void;
  ended(name: string): void;
}

export interface LocalStarter extends WorkflowStarter {
  /** Tells `watcher` of the executions that begin in this process from now on. */
  watch(watcher: ExecutionWatcher): void;
  /** Resolves once no execution runs in this process. Detached workers are not waited for. */
  idle(): Promise<void>;
}

const WORKER_START_TIMEOUT_MS = 30_000;
const WORKER_POLL_MS = 10;

export function createLocalStarter({ dir, run, detachTo }: LocalStarterOptions): LocalStarter {
  const locks = openExecutionLocks(dir);
  const executions = new Map<ExecutionLock, Promise<void>>();
  let watcher: ExecutionWatcher | undefined;

  const startHere = (name: string, input: ExecutionInput): void => {
    const lock = locks.acquire(name);
    if (!lock) return;
    watcher?.began(name, input);
    const execution = Promise.resolve(input)
      .then(run)
      .catch((error: unknown) => {
        process.stderr.write(`winnow: execution ${name} failed: ${messageOf(error).replace(/\s+/g, ' ')}\n`);
      })
      .finally(() => {
        executions.delete(lock);
        lock.release();
        watcher?.ended(name);
      });
    executions.set(lock, execution);
  };

  return {
    async start(name, input) {
      if (!detachTo) return startHere(name, input);
      const isRunning = (): boolean => locks.status(name) === 'running';
      if (!isRunning()) await startWorker([detachTo.script, name, JSON.stringify(input)], detachTo.env, isRunning);
    },

    status: async (name) => locks.status(name),

    watch(given) {
      watcher = given;
    },

    async idle() {
      while (executions.size > 0) await Promise.all(executions.values());
    },
  };
}

async function startWorker(args: string[], env: NodeJS.ProcessEnv, holdsLock: () => boolean): Promise<void> {
  const worker = spawn(process.execPath, args, { env, detached: true, stdio: 'ignore', windowsHide: true });
  worker.unref();
  let spawnError: Error | undefined;
  worker.on('error', (error) => {
    spawnError = error;
  });

  const deadline = performance.now() + WORKER_START_TIMEOUT_MS;
  while (worker.exitCode !== 0 && !holdsLock()) {
    if (spawnError) throw workerError(args, spawnError.message);
    if (worker.signalCode) throw workerError(args, `it was ended by ${worker.signalCode}`);
    if (worker.exitCode !== null) throw workerError(args, `it exited with status ${worker.exitCode}`);
    if (performance.now() > deadline) {
      // It must not begin later, when the caller has been told that it failed.
      worker.kill('SIGKILL');
      throw workerError(args, `it was not ready after ${WORKER_START_TIMEOUT_MS / 1000} seconds`);
    }
    await delay(WORKER_POLL_MS);
  }
}

function workerError([script]: string[], reason: string): WinnowError {
  return new WinnowError(
    'worker_failed',
    `The background worker ${script} could not start: ${reason}. Run without --no-wait, or reinstall Winnow.`,
  );
}
