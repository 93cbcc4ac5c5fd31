import type { ReactNode } from 'react';
import type { UsageReport } from '../../../shared/contracts/api/admin.ts';
import { dollars } from '../../../shared/core/base/text.ts';
import { Meter, type Tone } from '../ui/labels.tsx';

export type Spending = NonNullable<UsageReport['deployment']>;

const NEAR_CAP = 0.8;

export function Spend({ cents, capCents }: { cents: number; capCents: number | null }): ReactNode {
  const share = capCents ? cents / capCents : 1;
  const tone: Tone = share >= 1 ? 'danger' : share >= NEAR_CAP ? 'warning' : 'accent';
  return (
    <div className="stack tight">
      <p>
        <strong>{dollars(cents)}</strong> {capCents !== null && <span className="muted">of {dollars(capCents)}</span>}
      </p>
      {capCents !== null && <Meter share={share} tone={tone} />}
    </div>
  );
}

/** For a key that may not see the deployment's own figures. */
export function totalOf(repositories: Spending[]): Spending {
  const byDate = new Map<string, number>();
  for (const { date, cents } of repositories.flatMap(({ days }) => days))
    byDate.set(date, (byDate.get(date) ?? 0) + cents);
  return {
    todayCents: repositories.reduce((sum, { todayCents }) => sum + todayCents, 0),
    monthCents: repositories.reduce((sum, { monthCents }) => sum + monthCents, 0),
    dailyCapCents: null,
    monthlyCapCents: null,
    days: [...byDate].map(([date, cents]) => ({ date, cents })),
  };
}
