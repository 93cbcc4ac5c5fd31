import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Iteration, Review } from '../../../shared/contracts/api/responses.ts';
import { count, joinFacts } from '../../../shared/core/base/text.ts';
import { VERDICT_LABELS, verdictOfRound } from '../../../shared/service/report/verdict.ts';
import { describeCost } from '../../../shared/service/report/wording.ts';
import { useSession } from '../session/session.ts';
import { Age, VerdictIcon } from '../ui/labels.tsx';
import { Loaded } from '../ui/states.tsx';

export function Timeline({ review: { id, state, updatedAt } }: { review: Review }): ReactNode {
  const { client } = useSession();
  const query = useQuery({
    queryKey: ['iterations', id, state, updatedAt],
    queryFn: () => client.iterations(id),
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={query}>
      {(iterations) => (
        <ol className="timeline" aria-label="Iterations">
          {iterations
            .toSorted((a, b) => b.number - a.number)
            .map((iteration) => (
              <Entry key={iteration.number} iteration={iteration} />
            ))}
        </ol>
      )}
    </Loaded>
  );
}

function Entry({ iteration }: { iteration: Iteration }): ReactNode {
  const { number, state, openIssues, usage, headCommit, requestedAt, decision, error } = iteration;
  const verdict = verdictOfRound(iteration);
  return (
    <li>
      <VerdictIcon verdict={verdict} />
      <div className="grow">
        <p className="row spread">
          <strong>{state === 'superseded' ? 'Superseded' : VERDICT_LABELS[verdict]}</strong>
          <span className="fine">{describeCost(usage)}</span>
        </p>
        <p className="muted fine">
          {joinFacts(`#${number}`, openIssues !== null && count(openIssues, 'open issue'), headCommit?.slice(0, 8))} ·{' '}
          <Age time={requestedAt} />
        </p>
        {decision && (
          <p className="fine">
            By {decision.by ?? 'a person'}
            {decision.reason && `: ${decision.reason}`}
          </p>
        )}
        {error && <p className="fine">{error.message}</p>}
      </div>
    </li>
  );
}
