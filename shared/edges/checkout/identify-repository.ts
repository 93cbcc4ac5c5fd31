import { basename } from 'node:path';
import { digest } from '../../core/base/hash.ts';
import { repoNameFromUrl } from '../../core/base/repo-name.ts';
import { findRepository, mainRemote, type Remote, type Repository } from './repository.ts';

/** The name under which a repository's reviews are kept. Undefined outside a repository, unless a remote is given. */
export async function identifyRepository(dir: string, remoteUrl?: string): Promise<string | undefined> {
  if (remoteUrl) return nameOfUrl(remoteUrl);
  const repository = await findRepository(dir);
  return repository && nameOfRepository(repository, await mainRemote(repository));
}

export function nameOfUrl(url: string): string {
  return repoNameFromUrl(url) ?? localName(url);
}

export function nameOfRepository({ commonDir }: Repository, remote: Remote | undefined): string {
  return (remote && repoNameFromUrl(remote.url)) ?? localName(commonDir);
}

function localName(location: string): string {
  const folder = basename(location.replace(/^.*@(?=[^/]*$)/, '').replace(/[\\/]?\.git[\\/]?$/, ''));
  return `local/${folder.replace(/[^\p{L}\p{N}._-]+/gu, '-').slice(0, 100)}-${digest(location, 8)}`;
}
