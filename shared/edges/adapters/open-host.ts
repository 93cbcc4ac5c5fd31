import type { Host, HostSettings } from '../../contracts/ports/host.ts';
import type { HostRepo } from '../../core/review/submission.ts';

/**
 * Loads only the client library that this repository needs.
 * @throws HostError `setup` if the settings are incomplete.
 */
export async function openHost(settings: HostSettings, repo: HostRepo): Promise<Host> {
  switch (repo.kind) {
    case 'github':
      return (await import('./github/host.ts')).openGithub(settings, repo.path);
    case 'gitlab':
      return (await import('./gitlab/host.ts')).openGitlab(settings, repo.path);
  }
}
