const WITH_SCHEME = /^(?!file:)[a-z][a-z0-9+.-]*:\/\/(?:[^/]*@)?(\[[^\]/]+\]|[^/:@]+)(?::\d*)?\/([^?#]+)/i;
/** `git@host:owner/name`. A host of one letter is a Windows drive. */
const SCP_LIKE = /^(?:[^/]*@)?([^/:@\\]{2,}):(?!\/\/)(.+)$/;
const BARE = /^([\w-]+(?:\.[\w-]+)+)\/(.+\/.+)$/;

/** Hosts that serve SSH under another name. */
const SSH_ALIAS = /^(?:ssh|altssh|www)\.(?=(?:github\.com|gitlab\.com|bitbucket\.org|dev\.azure\.com)$)/;

/** `host/owner/name`, the same for every way to write one remote. Undefined for a folder, which has no host. */
export function repoNameFromUrl(url: string): string | undefined {
  const trimmed = url.trim();
  const [, rawHost, rawPath] = WITH_SCHEME.exec(trimmed) ?? SCP_LIKE.exec(trimmed) ?? BARE.exec(trimmed) ?? [];
  if (rawHost === undefined || rawPath === undefined) return undefined;
  const host = rawHost.toLowerCase().replace(SSH_ALIAS, '');
  const segments = rawPath.split('/').filter(Boolean);
  const named = host === 'dev.azure.com' ? segments.filter((part) => part !== 'v3' && part !== '_git') : segments;
  const path = named.join('/').replace(/\/?\.git$/, '');
  return path ? `${host}/${path}` : undefined;
}
