import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { isAbsolute, posix, relative, resolve, sep } from 'node:path';
import { WinnowError } from '../../core/base/errors.ts';
import { findRepository } from './repository.ts';

/** Globs as they were typed in `dir`, rewritten to match paths from the root of its repository. */
export async function rootGlobs(dir: string, globs: string[]): Promise<string[]> {
  if (globs.length === 0) return [];
  const here = await realpath(dir).catch(() => resolve(dir));
  const root = (await findRepository(dir))?.workTree ?? here;
  const rooted = await Promise.all(
    globs.map(async (glob) =>
      glob.startsWith('!') ? `!${await rootGlob(root, here, glob.slice(1))}` : rootGlob(root, here, glob),
    ),
  );
  // Exclusions alone would match nothing.
  return rooted.every((glob) => glob.startsWith('!')) ? ['**', ...rooted] : rooted;
}

async function rootGlob(root: string, here: string, glob: string): Promise<string> {
  const fromRoot = (path: string): string => relative(root, path).replaceAll(sep, '/');
  if (isAbsolute(glob)) {
    const inside = fromRoot(await realpath(glob).catch(() => glob));
    // Otherwise, as in .gitignore, its slash stands for the root.
    return isOutside(inside) ? glob : rootGlob(root, root, `./${inside}`);
  }
  // A name that exists, as the shell gives it, is meant to the letter, even `app/[id]`.
  const exists = existsSync(resolve(here, glob));
  const atAnyDepth = !exists && !glob.slice(0, -1).includes('/');
  if (atAnyDepth && here === root) return glob;
  const pattern = exists
    ? literal(fromRoot(resolve(here, glob)))
    : posix.join(literal(fromRoot(here)), atAnyDepth ? '**' : '', glob);
  if (isOutside(pattern)) throw new WinnowError('invalid_request', `${glob} in --paths is outside the repository.`);
  if (pattern === '' || pattern === '.') return '**';
  return pattern.slice(0, -1).includes('/') ? pattern : `/${pattern}`;
}

function isOutside(path: string): boolean {
  return path === '..' || path.startsWith('../') || isAbsolute(path);
}

function literal(path: string): string {
  return path.replace(/[[\]{}?]|^!/g, '\\$&');
}
