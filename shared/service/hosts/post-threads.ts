// Brings one review type's threads in line with its issues.

import type { Result } from '../../contracts/api/responses.ts';
import { type Comment, type Host, HostError, type InlineComment, type Thread } from '../../contracts/ports/host.ts';
import type { FileDiff } from '../../core/diff/file-diff.ts';
import type { Issue } from '../../core/review/issue.ts';
import type { ReviewType } from '../../core/review/review-types.ts';
import { renderLapse } from '../report/markdown/issue.ts';
import { sections } from '../report/reporter.ts';
import { openIssues } from '../report/verdict.ts';
import { inlineComment } from './inline-comment.ts';
import { issueOfThread, marker, markerOf } from './markers.ts';
import type { PostedState } from './posted-state.ts';
import { withRetries } from './retry.ts';

/** Counts those that are there already, so that a repeat adds none. */
const MAX_OPEN_THREADS = 30;

interface Draft {
  issueId: string;
  comment: InlineComment;
}

export class IssueThreads {
  /** The issues that are known to have a thread. */
  readonly posted = new Set<string>();

  constructor(
    private readonly host: Host,
    private readonly target: { number: number; commit: string; type: ReviewType },
    private readonly threads: Thread[],
  ) {
    this.note(threads);
  }

  async start({ issues }: Result, files: ReadonlyMap<string, FileDiff>): Promise<void> {
    const open = openIssues(issues);
    const room = MAX_OPEN_THREADS - open.filter(({ id }) => this.posted.has(id)).length;
    const drafts: Draft[] = [];
    for (const issue of open.filter(({ id }) => !this.posted.has(id))) {
      if (drafts.length >= room) break;
      const comment = inlineComment(this.host, this.target.type, issue, files.get(issue.path));
      if (comment) drafts.push({ issueId: issue.id, comment });
    }
    await this.post(drafts);
  }

  /** A thread that a person resolved stays so while its issue simply stays open. */
  async settle({ issues, issuesCursor }: Result, earlier: PostedState | undefined): Promise<void> {
    const byId = new Map(issues.map((issue) => [issue.id, issue]));
    const wereOpen = new Map(openIssues(earlier?.threadsAgree ? earlier.issues : []).map((issue) => [issue.id, issue]));
    const reopened: [Thread, Issue][] = [];
    for (const thread of this.threads) {
      const issueId = this.issueIdOf(thread);
      if (issueId === undefined || (issuesCursor !== null && !byId.has(issueId))) continue;
      const [issue, before] = [byId.get(issueId), wereOpen.get(issueId)];
      const isOpen = issue?.status === 'open';
      if (isOpen && issue.lapsed) reopened.push([thread, issue]);
      const staysOpen = before !== undefined && (!issue?.lapsed || issue.lapsed.at === before.lapsed?.at);
      if (isOpen ? !thread.isResolved || staysOpen : thread.isResolved) continue;
      await withRetries(() => this.host.setResolved(this.target.number, thread.id, !isOpen));
    }
    for (const [thread, issue] of reopened) await this.tellLapse(thread, issue);
  }

  private tellLapse(known: Thread, issue: Issue): Promise<void> {
    const at = issue.lapsed?.at ?? '';
    const { number } = this.target;
    const tells = (comment: Comment): boolean =>
      (markerOf('lapsed', comment)?.[0] ?? markerOf('issue', comment)?.[2]) === at;
    return withRetries(async (isRetry) => {
      const thread = isRetry ? (await this.host.threads(number)).find(({ id }) => id === known.id) : known;
      if (!thread || thread.comments.some(tells)) return;
      await this.host.addReply(number, thread, sections(marker('lapsed', at), renderLapse(issue)));
    });
  }

  /** A host refuses a whole batch for one comment, which halving finds. That one is left to the summary. */
  private async post(drafts: Draft[]): Promise<void> {
    const { number, commit } = this.target;
    const missing = (): Draft[] => drafts.filter(({ issueId }) => !this.posted.has(issueId));
    const look = async (): Promise<void> => this.note(await this.host.threads(number));
    try {
      await withRetries(async (isRetry) => {
        if (isRetry) await look();
        const comments = missing().map(({ comment }) => comment);
        if (comments.length > 0) await this.host.addInlineComments(number, commit, comments);
      });
      for (const { issueId } of drafts) this.posted.add(issueId);
    } catch (error) {
      if (!(error instanceof HostError) || error.kind !== 'rejected') throw error;
      if (drafts.length === 1) return;
      await withRetries(look);
      const rest = missing();
      const middle = Math.ceil(rest.length / 2);
      await this.post(rest.slice(0, middle));
      await this.post(rest.slice(middle));
    }
  }

  private note(threads: Thread[]): void {
    for (const issueId of threads.map((thread) => this.issueIdOf(thread))) if (issueId) this.posted.add(issueId);
  }

  private issueIdOf(thread: Thread): string | undefined {
    const issue = issueOfThread(thread);
    return issue?.type === this.target.type ? issue.issueId : undefined;
  }
}
