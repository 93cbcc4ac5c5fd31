// With no server, the pull request itself is the record of earlier rounds and of what people decided.
import { parseCommand } from '../../shared/hosts/commands.ts';
import type { Comment, Host, HostUser, PullRequest, Thread } from '../../shared/hosts/host.ts';
import { issueOfThread } from '../../shared/hosts/markers.ts';
import { followsVerdict, readPostedState } from '../../shared/hosts/posted-state.ts';
import { withRetries } from '../../shared/hosts/retry.ts';
import type { DismissalNote, Issue } from '../../shared/review/issue.ts';
import type { ReviewType } from '../../shared/review/review-types.ts';

export interface History {
  /** Those that the last summary had as open or dismissed. */
  issues: Issue[];
  /** By issue id. */
  dismissals: Map<string, DismissalNote>;
  /** Of the present head only. */
  approval: { by: string; reason: string } | undefined;
  /** Commands that cannot be obeyed, and why. */
  refusals: { commentId: string; text: string }[];
}

const WHICH_ISSUE = "Name the issue, as in `/winnow dismiss ISSUE REASON`, or reply in the issue's thread.";

export async function readHistory(host: Host, pull: PullRequest, type: ReviewType): Promise<History> {
  const comments = await withRetries(() => host.comments(pull.number));
  const threads = await withRetries(() => host.threads(pull.number));
  const state = readPostedState(comments, type);
  const issues = state?.issues ?? [];
  const history: History = {
    issues,
    dismissals: new Map(issues.flatMap(({ id, dismissal }) => (dismissal ? [[id, dismissal]] : []))),
    approval: undefined,
    refusals: [],
  };
  const placed: { comment: Comment; thread?: Thread }[] = [
    ...comments.map((comment) => ({ comment })),
    ...threads.flatMap((thread) => thread.comments.map((comment) => ({ comment, thread }))),
  ];
  const canWrite = writerTest(host);
  for (const { comment, thread } of placed) {
    // Winnow's own comments begin with a marker, so this also suits a token that belongs to a person.
    const command = parseCommand(comment.body);
    if (!command || !(await canWrite(comment.author))) continue;
    const by = comment.author.login;
    if ('invalid' in command) {
      history.refusals.push({ commentId: comment.id, text: command.invalid });
    } else if (command.name === 'dismiss') {
      const issueId = command.issueId ?? (thread && issueOfThread(thread)?.issueId);
      if (issueId) history.dismissals.set(issueId, { by, reason: command.reason, at: comment.createdAt });
      else history.refusals.push({ commentId: comment.id, text: WHICH_ISSUE });
    } else if (command.name === 'approve' && followsVerdict(comment, state, pull.headCommit)) {
      history.approval = { by, reason: command.reason };
    }
  }
  return history;
}

function writerTest(host: Host): (user: HostUser) => Promise<boolean> {
  const answers = new Map<string, boolean>();
  return async (user) => {
    const answer = answers.get(user.id) ?? (await withRetries(() => host.canWrite(user)));
    answers.set(user.id, answer);
    return answer;
  };
}
