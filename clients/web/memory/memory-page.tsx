import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useLocation, useSearchParams } from 'wouter';
import { withSearch } from '../common/addresses.ts';
import { RepositoryInput, useRecentRepositories } from '../session/repository-input.tsx';
import { useSession } from '../session/session.ts';
import { ListSection } from '../ui/section.tsx';
import { Empty, Loaded, Loading } from '../ui/states.tsx';
import { useTitle } from '../ui/use-title.ts';
import { AddPrinciple, AddRule } from './memory-actions.tsx';
import { DismissalRow, PrincipleRow, RuleRow } from './memory-rows.tsx';

export function MemoryPage(): ReactNode {
  useTitle('Memory');
  const [, navigate] = useLocation();
  const [search] = useSearchParams();
  const { repositories, isPending } = useRecentRepositories();
  const repo = search.get('repo') || repositories[0];
  return (
    <div className="stack">
      <div className="row spread">
        <h1>Memory</h1>
        <RepositoryInput
          value={repo ?? ''}
          placeholder="Choose a repository"
          onChoose={(chosen) => chosen && navigate(withSearch('/memory', { repo: chosen }))}
        />
      </div>
      {repo && <Entries key={repo} repo={repo} />}
      {!repo && isPending && <Loading />}
      {!repo && !isPending && (
        <Empty icon="book" title="Each repository has its own memory">
          Name one above, such as <code>github.com/acme/shop</code>, to see and add its principles and watch rules.
        </Empty>
      )}
    </div>
  );
}

function Entries({ repo }: { repo: string }): ReactNode {
  const { client } = useSession();
  const query = useQuery({ queryKey: ['memory', repo], queryFn: () => client.memory(repo) });
  return (
    <Loaded query={query}>
      {(entries) => {
        const principles = (areProposed: boolean): ReactNode[] =>
          entries
            .filter((entry) => entry.kind === 'principle')
            .filter(({ origin }) => (origin === 'proposed') === areProposed)
            .map((entry) => <PrincipleRow key={entry.id} repo={repo} entry={entry} />);
        return (
          <>
            <ListSection title="Proposed patterns" hint="Noticed in reviews, and not used until you accept them.">
              {principles(true)}
            </ListSection>
            <ListSection
              title="Principles"
              hint="Reviewers hold changes to these. Fixes raise a conviction and dismissals lower it."
              action={<AddPrinciple repo={repo} />}
              whenEmpty="None yet. A principle is a sentence such as “Amounts are whole cents”."
            >
              {principles(false)}
            </ListSection>
            <ListSection
              title="Watch rules"
              hint="Patterns that are reported in added lines, without a model and at no cost."
              action={<AddRule repo={repo} />}
              whenEmpty="None yet. Rules in .winnow.yml apply too, and are not listed here."
            >
              {entries
                .filter((entry) => entry.kind === 'rule')
                .map((entry) => (
                  <RuleRow key={entry.id} repo={repo} entry={entry} />
                ))}
            </ListSection>
            <ListSection
              title="Dismissals"
              hint="These issues are not raised again for the same code."
              whenEmpty="None yet. Dismiss a false alarm in a review, and it is remembered here."
            >
              {entries
                .filter((entry) => entry.kind === 'dismissal')
                .map((entry) => (
                  <DismissalRow key={entry.id} repo={repo} entry={entry} />
                ))}
            </ListSection>
          </>
        );
      }}
    </Loaded>
  );
}
