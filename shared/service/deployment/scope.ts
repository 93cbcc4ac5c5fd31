import { type ApiKey, ROLES, type Role } from '../../core/review/api-key.ts';

export const EVERY_REPOSITORY = '**';

export function hasRole(key: ApiKey, role: Role): boolean {
  return ROLES.indexOf(key.role) >= ROLES.indexOf(role);
}

export function coversAll({ repos }: Pick<ApiKey, 'repos'>): boolean {
  return repos === EVERY_REPOSITORY || repos === '*';
}

/** In a glob, `*` stands for part of one segment and `**` for anything; alone, either is every repository. */
export function covers(key: Pick<ApiKey, 'repos'>, repo: string): boolean {
  if (coversAll(key)) return true;
  // The places in the name that the glob so far can end at. A regular expression could backtrack without bound.
  let ends = new Set([0]);
  for (const part of key.repos.match(/\*\*+|\*|[^*]+/g) ?? []) {
    const next = new Set<number>();
    for (const start of ends) {
      if (part.startsWith('*')) {
        const slash = part === '*' ? repo.indexOf('/', start) : -1;
        for (let end = start; end <= (slash === -1 ? repo.length : slash); end++) next.add(end);
      } else if (repo.startsWith(part, start)) next.add(start + part.length);
    }
    ends = next;
  }
  return ends.has(repo.length);
}

/** What the name of every repository that the key covers begins with. Undefined if it covers all. */
export function scopePrefix(key: Pick<ApiKey, 'repos'>): string | undefined {
  return coversAll(key) ? undefined : key.repos.split('*', 1)[0];
}

/** Whether `holder` may make or revoke a key with this scope, which must be no wider than its own. */
export function mayGrant(holder: ApiKey, repos: string): boolean {
  return coversAll(holder) || repos === holder.repos || (!repos.includes('*') && covers(holder, repos));
}
