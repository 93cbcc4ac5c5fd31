import type { ReactNode } from 'react';
import { REVIEW_TYPES, type ReviewType } from '../../../shared/core/review/review-types.ts';
import { REVIEW_STATES, type ReviewState } from '../../../shared/core/review/transitions.ts';
import { RepositoryInput } from '../session/repository-input.tsx';

export interface Filters {
  state: ReviewState | undefined;
  type: ReviewType | undefined;
  repo: string | undefined;
}

const STATE_LABELS: Record<ReviewState, string> = {
  new: 'New',
  pending_review: 'Waiting',
  under_review: 'Under review',
  re_review: 'Waiting to run again',
  changes_requested: 'Changes requested',
  approved: 'Approved',
  rejected: 'Rejected',
  cancelled: 'Cancelled',
};

const stateNamed = (name: string | null): ReviewState | undefined => REVIEW_STATES.find((state) => state === name);
const typeNamed = (name: string | null): ReviewType | undefined => REVIEW_TYPES.find((type) => type === name);

export function filtersFrom(search: URLSearchParams): Filters {
  return {
    state: stateNamed(search.get('state')),
    type: typeNamed(search.get('type')),
    repo: search.get('repo') || undefined,
  };
}

export function FilterBar({ filters, onChange }: { filters: Filters; onChange: (next: Filters) => void }): ReactNode {
  return (
    <search className="box-head row spread">
      <RepositoryInput
        value={filters.repo ?? ''}
        placeholder="All repositories"
        onChoose={(repo) => onChange({ ...filters, repo })}
      />
      <div className="row review-filters">
        <select
          className="control"
          aria-label="State"
          value={filters.state ?? ''}
          onChange={({ target }) => onChange({ ...filters, state: stateNamed(target.value) })}
        >
          <option value="">Any state</option>
          {REVIEW_STATES.map((state) => (
            <option key={state} value={state}>
              {STATE_LABELS[state]}
            </option>
          ))}
        </select>
        <select
          className="control"
          aria-label="Type"
          value={filters.type ?? ''}
          onChange={({ target }) => onChange({ ...filters, type: typeNamed(target.value) })}
        >
          <option value="">Any type</option>
          {REVIEW_TYPES.map((type) => (
            <option key={type}>{type}</option>
          ))}
        </select>
      </div>
    </search>
  );
}
