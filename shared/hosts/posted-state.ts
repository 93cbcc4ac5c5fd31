// What the summary's marker remembers of the last verdict, since a CI runner remembers nothing.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import * as z from 'zod';
import { MAX_EARLIER_ISSUES, MAX_EARLIER_ISSUES_BYTES } from '../api/requests.ts';
import { clip } from '../report/wording.ts';
import { bySeverity, Issue } from '../review/issue.ts';
import type { ReviewType } from '../review/review-types.ts';
import type { Comment } from './host.ts';
import { markerOf, summariesOf } from './markers.ts';

export const PostedState = z.object({
  commit: z.string(),
  /** Counts the commits that got a verdict. An issue's `since` is such a round. */
  round: z.int(),
  /** The newest comments when this commit's verdict first appeared. Hosts tell the time only to the second. */
  seen: z.object({ at: z.string(), ids: z.array(z.string()) }),
  /** False if a thread could not be resolved or reopened. */
  threadsAgree: z.boolean(),
  /** Open and dismissed ones, without excerpts or fixes. */
  issues: z.array(Issue).max(MAX_EARLIER_ISSUES),
});
export type PostedState = z.infer<typeof PostedState>;

const MAX_JSON_BYTES = MAX_EARLIER_ISSUES_BYTES - 10_000;
const BODY_CHARS = 1000;
const SHORT_BODY_CHARS = 120;

export function readPostedState(comments: Comment[], type: ReviewType): PostedState | undefined {
  const packed = markerOf('summary', summariesOf(comments, type)[0])?.[1];
  if (!packed) return undefined;
  try {
    const bytes = Buffer.from(packed.replaceAll('.', '-'), 'base64url');
    return PostedState.parse(JSON.parse(inflateRawSync(bytes, { maxOutputLength: MAX_JSON_BYTES }).toString()));
  } catch {
    // Someone edited the comment. The next summary replaces it.
    return undefined;
  }
}

/** To fit, it first shortens the issues' text, and then leaves out those that matter least. */
export function packState(state: PostedState, maxChars: number): string {
  const issues = state.issues
    .filter(({ status }) => status !== 'fixed')
    .sort((a, b) => Number(b.status === 'open') - Number(a.status === 'open') || bySeverity(a, b))
    .slice(0, MAX_EARLIER_ISSUES);
  const pack = (count: number, bodyChars: number): string | undefined => {
    const kept = issues.slice(0, count).map((issue) => compact(issue, bodyChars));
    const json = Buffer.from(JSON.stringify(PostedState.parse({ ...state, issues: kept })));
    // Two hyphens in a row would end the HTML comment in some renderers.
    const packed = deflateRawSync(json).toString('base64url').replaceAll('-', '.');
    return json.length <= MAX_JSON_BYTES && packed.length <= maxChars ? packed : undefined;
  };
  let packed = pack(issues.length, BODY_CHARS);
  for (let count = issues.length; packed === undefined && count >= 0; count -= Math.ceil(count / 10) || 1) {
    packed = pack(count, SHORT_BODY_CHARS);
  }
  return packed ?? '';
}

function compact({ dismissal, ...issue }: Issue, bodyChars: number): Issue {
  const reason = dismissal?.reason ? clip(dismissal.reason, bodyChars) : null;
  const short = { ...issue, body: clip(issue.body, bodyChars), excerpt: [], fix: null };
  return dismissal ? { ...short, dismissal: { ...dismissal, reason } } : short;
}

export function newestOf(comments: Comment[]): PostedState['seen'] {
  const time = comments.reduce((latest, { createdAt }) => Math.max(latest, Date.parse(createdAt) || 0), 0);
  const ids = comments.filter(({ createdAt }) => Date.parse(createdAt) === time).map(({ id }) => id);
  return { at: new Date(time).toISOString(), ids };
}

/** Whether its author could have seen the verdict on this commit. */
export function followsVerdict({ id, createdAt }: Comment, state: PostedState | undefined, commit: string): boolean {
  if (state?.commit !== commit) return false;
  const later = Date.parse(createdAt) - Date.parse(state.seen.at);
  return later > 0 || (later === 0 && !state.seen.ids.includes(id));
}
