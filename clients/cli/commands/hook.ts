import { mkdir, readFile, realpath, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { messageOf, WinnowError } from '../../../shared/core/base/errors.ts';
import { git } from '../../../shared/edges/checkout/git.ts';
import { findRepository, type Repository } from '../../../shared/edges/checkout/repository.ts';
import { EXIT } from '../common/exit-status.ts';
import type { GlobalFlags } from '../common/flags.ts';
import { reporterFor } from '../common/reporter.ts';
import { printResult } from '../common/streams.ts';

const REVIEW = 'review --mode staged --fail-on blocking';
const RUNS_WINNOW = /^[^#\n]*\bwinnow review\b/m;

export async function installHook({ repo = '.', format }: GlobalFlags & { repo?: string }): Promise<number> {
  const repository = await findRepository(resolve(repo));
  if (!repository?.workTree) {
    throw new WinnowError(
      'no_repository',
      `${resolve(repo)} is not in a git working tree. Run this inside one, or name one with --repo DIR.`,
    );
  }
  const path = join(await hooksFolder(repository, repository.workTree), 'pre-commit');
  const isNew = await create(path, await hookScript());
  if (!isNew) await requireWinnowHook(path);
  const message = isNew
    ? `Installed ${path}. A blocking issue now stops a commit; \`git commit --no-verify\` skips the review.`
    : `${path} runs Winnow already.`;
  printResult(reporterFor(format).notice(message, { path, installed: isNew }));
  return EXIT.ok;
}

async function hooksFolder({ context, commonDir }: Repository, workTree: string): Promise<string> {
  const values = await git(context, ['config', '--null', '--type=path', '--get-all', 'core.hooksPath']);
  // The last value is the one with which Winnow keeps its own git commands from running hooks.
  const configured = values.toString().split('\0').slice(0, -2).at(-1);
  return configured ? resolve(workTree, configured) : join(commonDir, 'hooks');
}

/** An editor's git often has another PATH than the shell, so the hook also knows where this command is. */
async function hookScript(): Promise<string> {
  const command = [process.execPath, await realpath(process.argv[1] ?? '')]
    .map((word) => `'${word.replaceAll("'", "'\\''")}'`)
    .join(' ');
  return `#!/bin/sh
# Written by \`winnow hook install\`. Delete this file to remove it.
if command -v winnow >/dev/null 2>&1; then
  winnow ${REVIEW} && exit
else
  ${command} ${REVIEW} && exit
fi
status=$?
echo 'Winnow stopped this commit. To commit without a review: git commit --no-verify' >&2
exit $status
`;
}

/** False if something is there already. */
async function create(path: string, script: string): Promise<boolean> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, script, { flag: 'wx', mode: 0o755 });
    return true;
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === 'EEXIST' && syscall === 'open') return false;
    throw new WinnowError('no_hooks', `Could not write ${path} (${messageOf(error)}). Check core.hooksPath.`);
  }
}

async function requireWinnowHook(path: string): Promise<void> {
  if (!RUNS_WINNOW.test(await readFile(path, 'utf8').catch(() => ''))) {
    throw new WinnowError(
      'hook_exists',
      `${path} exists, and was left as it is. Add this line to it: winnow ${REVIEW} || exit`,
    );
  }
  if (process.platform !== 'win32' && ((await stat(path)).mode & 0o111) === 0) {
    throw new WinnowError('hook_exists', `${path} runs Winnow, but git skips it until you \`chmod +x\` it.`);
  }
}
