// Keys and spending as tables.
import type { UsageReport } from '../../contracts/api/admin.ts';
import { age, dollars } from '../../core/base/text.ts';
import type { ApiKey } from '../../core/review/api-key.ts';
import type { Listing } from './reporter.ts';

export function keyListing(keys: ApiKey[], now: Date): Listing {
  return {
    columns: ['Key', 'Name', 'Role', 'Repositories', 'Created', 'State'],
    rows: keys.map(({ id, name, role, repos, createdAt, revokedAt }) => [
      id,
      name,
      role,
      repos,
      createdAt ? age(createdAt, now) : '-',
      revokedAt ? `revoked ${age(revokedAt, now)}` : 'active',
    ]),
    notes: keys.length === 0 ? ['No keys have been made. Make one with: winnow keys create NAME'] : [],
  };
}

export function usageListing({ month, deployment, repositories, ceilingCents }: UsageReport): Listing {
  const against = (cents: number, cap: number | null): string =>
    dollars(cents) + (cap === null ? '' : ` of ${dollars(cap)}`);
  const spenders = [...(deployment ? [{ repo: 'All repositories', ...deployment }] : []), ...repositories];
  return {
    columns: ['Today', month, 'Repository'],
    rows: spenders.map(({ repo, todayCents, dailyCapCents, monthCents, monthlyCapCents }) => [
      against(todayCents, dailyCapCents),
      against(monthCents, monthlyCapCents),
      repo,
    ]),
    notes: [
      repositories.length === 0
        ? `No repository has spent anything in ${month}.`
        : 'Days and months are in UTC. Calls in flight count at their worst case.',
      ...(ceilingCents === null ? [] : [`No iteration may cost more than ${dollars(ceilingCents)}.`]),
    ],
  };
}
