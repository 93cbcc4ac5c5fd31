import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { messageOf, WinnowError } from '../../../shared/core/base/errors.ts';
import { codemodAfter, codemodBefore, OLD_LOGGER } from './sample-codemod.ts';
import { type Files, filesAfter, filesBefore } from './sample-files.ts';

/** Makes a repository in a temporary folder, with one commit and a flawed change on top, and returns its path. */
export function createSampleRepository(): string {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'winnow-demo-')));
  const git = (...args: string[]): void => {
    execFileSync('git', args, { cwd: dir, env: isolatedEnvironment(dir), stdio: 'pipe' });
  };
  try {
    git('init', '--quiet', '--template=');
    git('symbolic-ref', 'HEAD', 'refs/heads/main');
    write(dir, { ...filesBefore(), ...codemodBefore() });
    git('add', '.');
    git('-c', 'user.name=Winnow demo', '-c', 'user.email=demo@example.com', 'commit', '--quiet', '-m', 'Open the shop');
    git('checkout', '--quiet', '-b', 'coupons');
    write(dir, { ...filesAfter(), ...codemodAfter() });
    rmSync(join(dir, OLD_LOGGER));
    git('add', '.');
    return dir;
  } catch (error) {
    rmSync(dir, { recursive: true, force: true });
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    const cause = missing ? 'git is not on the PATH. Install it and try again.' : messageOf(error);
    throw new WinnowError('demo_failed', `Could not make the demo's repository: ${cause}`, { cause: error });
  }
}

/** Keeps the user's hooks, signing, ignore rules and GIT_ variables out of it. */
function isolatedEnvironment(dir: string): NodeJS.ProcessEnv {
  const { PATH, SystemRoot } = process.env;
  return { PATH, SystemRoot, HOME: dir, GIT_CONFIG_NOSYSTEM: '1' };
}

function write(dir: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
}
