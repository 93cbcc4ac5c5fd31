import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute } from 'node:path';
import { WinnowError } from '../../core/base/errors.ts';
import { AdvisedError } from './advised-error.ts';

/** Where and how git runs. */
export interface GitContext {
  cwd: string;
  env?: Record<string, string>;
  /** Each is `name=value`. */
  config?: string[];
}

export interface GitOptions {
  input?: string | Buffer;
  /** Stops git and throws the error once it has written more than this. */
  limit?: { bytes: number; error: () => Error };
}

export interface GitResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
}

/** Git takes this for an empty file on Windows too. */
export const NOWHERE = '/dev/null';

/** The other GIT_ variables, which hooks and shells set, would redirect git or change its output. */
const KEPT_VARIABLE = /^(?!GIT_)|^GIT_(?:CONFIG_\w+|EXEC_PATH|CEILING_DIRECTORIES|DISCOVERY_ACROSS_FILESYSTEM)$/;
/** No index refresh, no fetch by a partial clone, and messages in the language that callers match. */
const FIXED_ENV = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '', LC_ALL: 'C' };
const FIXED_CONFIG = [
  'core.fsmonitor=',
  `core.hooksPath=${NOWHERE}`,
  'core.useReplaceRefs=false',
  `diff.orderFile=${NOWHERE}`,
];

/** Runs git without a shell. Names from the user go in `input`, never in `args`, so none can be read as an option. */
export function tryGit(context: GitContext, args: string[], { input, limit }: GitOptions = {}): Promise<GitResult> {
  const inherited = Object.entries(process.env).filter(([name]) => KEPT_VARIABLE.test(name));
  const env = { ...Object.fromEntries(inherited), ...FIXED_ENV, ...absolutePath(), ...context.env };
  const config = [...FIXED_CONFIG, ...(context.config ?? [])].flatMap((setting) => ['-c', setting]);
  return new Promise((resolve, reject) => {
    const child = spawn('git', [...config, ...args], { cwd: context.cwd, env, windowsHide: true });
    const chunks: Buffer[] = [];
    let size = 0;
    let stderr = '';
    child.stdout.on('data', (chunk: Buffer) => {
      size += chunk.length;
      chunks.push(chunk);
      if (!limit || size <= limit.bytes) return;
      child.stdout.destroy();
      child.kill();
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      stderr = (stderr + text).slice(-4000);
    });
    // Git may fail before it has read its input; its status reports that.
    child.stdin.on('error', () => {}).end(input);
    child.on('error', (error) => reject(cannotStart(error, context.cwd)));
    child.on('close', (status) => {
      if (limit && size > limit.bytes) reject(limit.error());
      else resolve({ ok: status === 0, stdout: Buffer.concat(chunks), stderr });
    });
  });
}

/** A relative entry, even an empty one, would find a program called `git` in the repository that is being reviewed. */
function absolutePath(): { PATH?: string } {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const absolute = folders.filter((folder) => isAbsolute(folder));
  return absolute.length === folders.length ? {} : { PATH: absolute.join(delimiter) || NOWHERE };
}

/** Git's output. @throws WinnowError if git fails. */
export async function git(context: GitContext, args: string[], options?: GitOptions): Promise<Buffer> {
  const { ok, stdout, stderr } = await tryGit(context, args, options);
  if (!ok) throw gitFailed(args, stderr);
  return stdout;
}

export function gitFailed(args: string[], stderr: string): WinnowError {
  const reason = stderr.replace(/^(?:fatal|error): /gm, '').replace(/\s+/g, ' ');
  return new WinnowError(failureCode(stderr), `git ${args[0]} failed: ${reason.trim() || 'it gave no reason'}`);
}

function failureCode(stderr: string): 'disk_full' | 'unfetched_object' | 'git_failed' {
  if (/no space left/i.test(stderr)) return 'disk_full';
  return stderr.includes('promisor') ? 'unfetched_object' : 'git_failed';
}

/** The records of output made with `-z`, with one character for each byte so that any path survives. */
export function records(output: Buffer): string[] {
  return output.toString('latin1').split('\0').slice(0, -1);
}

export function nulTerminated(lines: string[]): Buffer {
  return Buffer.from(`${lines.join('\0')}\0`, 'latin1');
}

/** Null on a detached head and outside a repository. */
export async function currentBranch(where: string | GitContext): Promise<string | null> {
  const context = typeof where === 'string' ? { cwd: where } : where;
  const { stdout } = await tryGit(context, ['symbolic-ref', '--quiet', 'HEAD']);
  return /^refs\/heads\/(.+)/.exec(stdout.toString())?.[1] ?? null;
}

function cannotStart(error: NodeJS.ErrnoException, cwd: string): WinnowError {
  if (!existsSync(cwd)) return new WinnowError('no_repository', `There is no folder ${cwd}. Check the path.`);
  if (error.code === 'ENOENT') {
    const advice = 'Install it and put it on the PATH, or pass a patch with --patch FILE.';
    return new AdvisedError('no_git', 'git was not found.', advice, { cause: error });
  }
  const message = `git could not be started in ${cwd} (${error.code}). Check that you may read the folder and run git.`;
  return new WinnowError('no_git', message, { cause: error });
}
