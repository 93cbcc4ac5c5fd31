import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Files, parseCases } from './case-format.ts';
import type { Change, Trial } from './trial.ts';

const CASES = 'bench/quality/cases';

export function loadPlantedCases() {
  return readdirSync(CASES)
    .filter((name) => name.endsWith('.cases'))
    .sort()
    .flatMap((name) =>
      parseCases(readFileSync(join(CASES, name), 'utf8').replaceAll('\r\n', '\n')).map((planted) => ({
        ...planted,
        language: basename(name, '.cases'),
      })),
    );
}

/** Each case gives two trials: the flawed change and its clean twin. */
export function plantedTrials(): Trial[] {
  return loadPlantedCases().flatMap(({ id, language, label, base, flawed, clean }) => {
    const selectors = [id, language, label.kind];
    return [
      {
        id,
        selectors: [...selectors, 'flawed'],
        isCleanTwin: false,
        labels: [label],
        prepare: (scratch) => buildRepository(scratch, base, flawed),
      },
      {
        id: `${id}/clean`,
        selectors: [...selectors, 'clean', `${id}/clean`],
        isCleanTwin: true,
        labels: [],
        prepare: (scratch) => buildRepository(scratch, base, clean),
      },
    ];
  });
}

/** Folder, branch, author and messages are the same for every trial, so that they tell the model nothing. */
function buildRepository(scratch: string, base: Files, head: Files): Change {
  const dir = join(scratch, 'project');
  const git = (...args: string[]): string =>
    execFileSync('git', ['-c', 'user.name=Developer', '-c', 'user.email=developer@example.com', ...args], {
      cwd: dir,
      env: { PATH: process.env.PATH, HOME: scratch, GIT_CONFIG_NOSYSTEM: '1' },
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  const commit = (tree: Files, message: string): string => {
    for (const [path, content] of Object.entries(tree)) {
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      writeFileSync(join(dir, path), content);
    }
    git('add', '--all');
    git('commit', '--quiet', '--message', message);
    return git('rev-parse', 'HEAD');
  };
  mkdirSync(dir);
  git('init', '--quiet', '--initial-branch', 'main');
  const baseCommit = commit(base, 'Import');
  for (const path of Object.keys(base)) rmSync(join(dir, path));
  return { dir, base: baseCommit, head: commit(head, 'Update') };
}
