// A model can answer differently each time, so the verdict on a diff is kept until someone asks for another.

import type { SubmitRequest } from '../../../shared/contracts/api/requests.ts';
import type { Review } from '../../../shared/contracts/api/responses.ts';
import { WinnowError } from '../../../shared/core/base/errors.ts';
import type { FileEntry } from '../../../shared/core/review/result.ts';
import type { WinnowClient } from '../../../shared/edges/client/client.ts';
import type { PostedState } from '../../../shared/service/hosts/posted-state.ts';

type Settled = NonNullable<PostedState['settled']>;

/** The posted iteration, if the data folder or the server still has it as the review's latest. */
export async function storedVerdict(
  client: WinnowClient,
  posted: PostedState,
  settled: Settled,
): Promise<Review | undefined> {
  const review = await client.get(settled.review.id).catch((error) => {
    if (error instanceof WinnowError && error.code === 'not_found') return undefined;
    throw error;
  });
  const isSame = review?.iteration === settled.review.iteration && review.headCommit === posted.commit;
  return isSame && review.baseCommit === posted.base && review.result ? review : undefined;
}

/** The posted verdict, before any approval. The marker has no room for the list of files, so a quote supplies it. */
export async function rebuiltVerdict(
  client: WinnowClient,
  posted: PostedState,
  { review, result }: Settled,
  request: SubmitRequest & Required<Pick<SubmitRequest, 'repo' | 'pr' | 'type'>>,
): Promise<Review> {
  const { files, edits } = await client.quote(request);
  const held = new Map(posted.files.map((file) => [file.path, file]));
  const { repo, pr, type, description = null, requestedBy = null, origin = null } = request;
  return {
    ...review,
    ...{ repo, pr, type, description, requestedBy, origin, branch: null },
    ...{ baseCommit: posted.base ?? null, headCommit: posted.commit, iteration: posted.round },
    ...{ error: null, decision: null, progress: null },
    state: result.assessment === 'approve' ? 'approved' : 'changes_requested',
    result: {
      ...result,
      issues: posted.issues,
      files: files.map((file) => held.get(file.path) ?? asRead(file)),
      edits,
      filesCursor: null,
      issuesCursor: null,
    },
  };
}

/** A quote expects a cap to leave files unread. A settled verdict read all but those that need a person. */
function asRead({ reasonCode: _, signOff: __, ...file }: FileEntry): FileEntry {
  return file.disposition === 'unreviewed' ? { ...file, disposition: 'reviewed', reason: null } : file;
}
