import { type UseQueryResult, useQuery, useQueryClient } from '@tanstack/react-query';
import type { Review } from '../../../shared/contracts/api/responses.ts';
import { useSession } from '../session/session.ts';

const PROGRESS_REFRESH_MS = 1000;

/** Follows the review for as long as it runs. */
export function useReview(id: string): UseQueryResult<Review> {
  const { client } = useSession();
  return useQuery({
    queryKey: ['review', id],
    queryFn: () => client.get(id),
    refetchInterval: ({ state }) => (state.data?.progress ? PROGRESS_REFRESH_MS : false),
  });
}

/** Shows the review that an action answers with. */
export function useReviewChange(id: string): (change: Promise<Review>) => Promise<void> {
  const cache = useQueryClient();
  const queryKey = ['review', id];
  return async (change) => {
    const review = await change.catch((error: unknown) => {
      // A refusal often means that the review has moved on.
      void cache.invalidateQueries({ queryKey });
      throw error;
    });
    // A poll that began before the action would otherwise put the old state back.
    await cache.cancelQueries({ queryKey });
    cache.setQueryData(queryKey, review);
  };
}
