// The programs that git's configuration names, and how they are kept from running.
import { WinnowError } from '../../core/base/errors.ts';
import { type GitContext, tryGit } from './git.ts';

const PROGRAM_KEY = '^(filter\\..*\\.(clean|process)|hook\\..*\\.command)$';
const OFF = { filter: ['clean=', 'process=', 'required=false'], hook: ['enabled=false'] };

/**
 * A context in which no clean filter runs, nor any hook that is set up in the configuration rather than in the hooks
 * folder. Some filters write to the repository, as Git LFS does.
 */
export async function withProgramsOff(context: GitContext): Promise<{ context: GitContext; filters: string[] }> {
  const { stdout } = await tryGit(context, ['config', '--null', '--name-only', '--get-regexp', PROGRAM_KEY]);
  const keys = stdout.toString().split('\0');
  // `git -c` ends a name at its first `=`, and an argument cannot hold bytes that are not UTF-8.
  const unnameable = keys.find((key) => /[=\ufffd]/.test(key));
  if (unnameable) {
    throw new WinnowError(
      'unsafe_repository',
      `Git's setting ${JSON.stringify(unnameable)} names a program, and cannot be switched off under that name. Remove or rename it.`,
    );
  }
  const namesOf = (section: string): string[] => [
    ...new Set(
      keys
        .filter((key) => key.startsWith(`${section}.`))
        .map((key) => key.slice(section.length + 1, key.lastIndexOf('.'))),
    ),
  ];
  const config = Object.entries(OFF).flatMap(([section, settings]) =>
    namesOf(section).flatMap((name) => settings.map((setting) => `${section}.${name}.${setting}`)),
  );
  return { context: { ...context, config }, filters: namesOf('filter') };
}
