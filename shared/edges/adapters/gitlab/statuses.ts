import * as z from 'zod';
import type { Check } from '../../../contracts/ports/host.ts';
import { clip } from '../host-api/clip.ts';
import { type Connection, call, WRITE } from './connection.ts';
import { isNotFound, Refused } from './requester.ts';

const MAX_DESCRIPTION = 255;
const STATES = { pending: 'pending', success: 'success', failure: 'failed' } as const;

const Statuses = z.array(z.object({ id: z.int(), status: z.string(), description: z.string().nullish() }));
const MergeRequests = z.array(z.object({ iid: z.int() }));

export function setStatus({ commits, project }: Connection, commit: string, check: Check): Promise<void> {
  const { name } = check;
  const description = clip(check.title, MAX_DESCRIPTION);
  const permission = `${WRITE} (on a protected branch, a role that may merge into it)`;
  return call({ action: `set the status ${name}`, permission }, async () => {
    const [latest] = Statuses.parse(await commits.allStatuses(project, commit, { name })).sort((a, b) => b.id - a.id);
    const wanted = STATES[check.state];
    if (latest?.status === wanted && latest.description === description) return;
    // An unfinished status takes new words only with a new state, and `running` is the only one left.
    const state = wanted === 'pending' && latest?.status === 'pending' ? 'running' : wanted;
    const post = async (ref?: string) => {
      try {
        await commits.editStatus(project, commit, state, { name, description, ref });
      } catch (error) {
        const isAlreadyUnfinished = error instanceof Refused && /Cannot transition status/i.test(error.reason);
        if (!isAlreadyUnfinished || wanted !== 'pending') throw error;
      }
    };
    try {
      await post();
    } catch (error) {
      if (!isNotFound(error) || !/References for commit/i.test(error.reason)) throw error;
      // No branch of this project holds a fork's commit, or one that a force-push has replaced.
      const [request] = MergeRequests.parse(await commits.allMergeRequests(project, commit));
      if (!request) throw error;
      await post(`refs/merge-requests/${request.iid}/head`);
    }
  });
}
