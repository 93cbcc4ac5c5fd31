import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { joinFacts } from '../../../shared/core/base/text.ts';
import type { DismissalEntry, PrincipleEntry, RuleEntry } from '../../../shared/core/review/memory-entry.ts';
import { reviewHref } from '../common/addresses.ts';
import { Age, SeverityBadge } from '../ui/labels.tsx';
import { Accept, Forget } from './memory-actions.tsx';

interface Props<Entry> {
  repo: string;
  entry: Entry;
}

const ORIGINS: Record<PrincipleEntry['origin'], string> = {
  added: 'added',
  proposed: 'proposed',
  settings: 'from .winnow.yml, first seen',
};

export function PrincipleRow({ repo, entry }: Props<PrincipleEntry>): ReactNode {
  const { text, domain, conviction, origin, createdAt } = entry;
  return (
    <li>
      <div className="grow">
        <p>{text}</p>
        <p className="muted fine">
          {joinFacts(domain, `conviction ${conviction.toFixed(2)}`, ORIGINS[origin])} <Age time={createdAt} />
        </p>
      </div>
      {origin === 'proposed' && <Accept repo={repo} entry={entry} />}
      <Forget repo={repo} entry={entry} name={text} />
    </li>
  );
}

export function RuleRow({ repo, entry }: Props<RuleEntry>): ReactNode {
  return (
    <li>
      <div className="grow">
        <p>
          {entry.message} <SeverityBadge severity={entry.severity} />
        </p>
        <p className="muted fine">
          <code className="chip">{entry.pattern}</code> in <code>{entry.glob}</code>
        </p>
      </div>
      <Forget repo={repo} entry={entry} name={entry.message} />
    </li>
  );
}

export function DismissalRow({ repo, entry }: Props<DismissalEntry>): ReactNode {
  const { title, severity, path, reason, by, reviewId, createdAt } = entry;
  // A CI job reads a dismissal from a pull request's comments before it has a review to name.
  const [, pull] = /^pr-(\d+)$/.exec(reviewId) ?? [];
  const place = pull ? `PR ${pull}` : <Link href={reviewHref(reviewId)}>a review</Link>;
  return (
    <li>
      <div className="grow">
        <p>
          {title} <SeverityBadge severity={severity} />
        </p>
        <p className="muted fine">
          <code>{path}</code> · dismissed by {by ?? 'a person'} in {place} <Age time={createdAt} />
          {reason && `: ${reason}`}
        </p>
      </div>
      <Forget repo={repo} entry={entry} name={title} />
    </li>
  );
}
