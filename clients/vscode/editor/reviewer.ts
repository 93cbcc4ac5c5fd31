import { basename } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import type { Review } from '../../../shared/contracts/api/responses.ts';
import { WinnowError } from '../../../shared/core/base/errors.ts';
import { isActive } from '../../../shared/core/review/transitions.ts';
import { describeRead } from '../../../shared/service/report/coverage.ts';
import { lacksModel } from '../../../shared/service/report/unread-cause.ts';
import { verdictOf } from '../../../shared/service/report/verdict.ts';
import { describeProgress } from '../../../shared/service/report/wording.ts';
import { MODES } from '../connection/review-request.ts';
import type { Submitted } from '../connection/reviews.ts';
import { withoutLinks } from '../results/outcome.ts';
import type { Board, Mark } from './board.ts';
import { chooseMode, offerToSave, settingsScope } from './choose.ts';
import { type Connection, connect } from './connect.ts';
import { askDismissalReason } from './issue-actions.ts';
import { notify, remediesFor, SET_ANTHROPIC_KEY } from './messages.ts';
import type { ResultsPanel } from './panel.ts';
import { reviewRequest } from './settings.ts';

/** By repository root: enough to find its review again after a reload. */
const Remembered = z.record(
  z.string(),
  z.object({ id: z.string(), mode: z.enum(MODES), server: z.string().nullable() }),
);
type Remembered = z.infer<typeof Remembered>;
const STATE_KEY = 'reviews';

/** Starts and follows reviews, one at a time for each repository, and puts them on the board. */
export class Reviewer {
  private readonly running = new Set<string>();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly board: Board,
    private readonly panel: ResultsPanel,
  ) {}

  async review(root: string, { again }: { again: boolean }): Promise<void> {
    if (this.running.has(root)) return notify('good', `Winnow is already reviewing ${basename(root)}.`);
    const mode = (again && this.remembered()[root]?.mode) || (await chooseMode(root));
    if (!mode || !(await offerToSave(root, mode))) return;
    const request = reviewRequest(root, mode, await settingsScope(root));
    const connection = await connect(this.context);
    await this.follow(root, connection, async () => {
      await this.remember(root, undefined);
      const submitted = await connection.reviews.submit(request);
      if ('id' in submitted) await this.remember(root, { id: submitted.id, mode, server: connection.server });
      return submitted;
    });
  }

  /** Brings back the reviews from before a reload, and follows any that is still running. */
  async restore(): Promise<void> {
    const entries = Object.entries(this.remembered());
    if (entries.length === 0) return;
    // A key or a review may have been deleted since, which is no reason to greet the user with an error.
    const connection = await connect(this.context).catch(() => undefined);
    if (!connection) return;
    const restoreOne = async (root: string, id: string): Promise<void> => {
      const review = await connection.reviews.get(id).catch(() => undefined);
      if (!review || this.running.has(root) || this.board.get(root) || !this.remembered()[root]) return;
      if (isActive(review.state)) await this.follow(root, connection, async () => review);
      else await this.board.show(root, review, connection.server);
    };
    await Promise.all(entries.map(([root, { id, server }]) => server === connection.server && restoreOne(root, id)));
  }

  async dismiss(mark: Mark): Promise<void> {
    const shown = this.board.get(mark.root);
    const reason = await askDismissalReason(mark);
    if (!shown || !reason) return;
    const { reviews, server } = await connect(this.context);
    if (server !== shown.server) {
      throw new WinnowError(
        'invalid_setting',
        `This review is on ${shown.server ?? 'this machine'}, which winnow.serverUrl no longer names.`,
      );
    }
    const review = await reviews.dismiss(shown.review.id, mark.issue.id, reason);
    if (!this.running.has(mark.root) && this.board.get(mark.root)) await this.board.show(mark.root, review, server);
  }

  async clear(): Promise<void> {
    for (const { root } of this.board.all()) this.board.clear(root);
    await this.context.workspaceState.update(STATE_KEY, undefined);
  }

  private async follow(root: string, { reviews, server }: Connection, start: () => Promise<Submitted>): Promise<void> {
    if (this.running.has(root)) return;
    this.running.add(root);
    const options = { location: vscode.ProgressLocation.Notification, title: 'Winnow', cancellable: true };
    try {
      const ended = await vscode.window.withProgress(options, async (bar, token) => {
        const cancellation = new AbortController();
        token.onCancellationRequested(() => cancellation.abort());
        bar.report({ message: withoutLinks(`Collecting the change in ${basename(root)}`) });
        const submitted = await start();
        if ('empty' in submitted) return notify('good', submitted.message);
        await this.board.show(root, submitted, server);
        let reached = 0;
        return reviews.follow(submitted, cancellation.signal, (progress) => {
          const percent = Math.max(reached, (100 * progress.filesDone) / Math.max(progress.filesTotal, 1));
          bar.report({ message: describeProgress(progress), increment: percent - reached || undefined });
          reached = percent;
        });
      });
      if (!ended) return this.board.clear(root);
      await this.board.show(root, ended, server);
      this.announce(root, ended, server);
    } catch (error) {
      // An earlier verdict must not pass for this review's.
      this.board.clear(root);
      throw error;
    } finally {
      this.running.delete(root);
    }
  }

  private announce(root: string, review: Review, server: string | null): void {
    const { error, result } = review;
    if (result) this.panel.show(root, { preserveFocus: true });
    if (error) {
      notify('bad', `The review could not finish. ${error.message}`, remediesFor(error.code));
    } else if (verdictOf(review) === 'cancelled') {
      notify('good', 'The review was cancelled.');
    } else if (lacksModel(review.result) && !server) {
      notify('unsure', 'Only the checks ran, because Winnow has no Anthropic API key.', [SET_ANTHROPIC_KEY]);
    } else if (result && !result.complete) {
      notify('unsure', `The review is incomplete. It read ${describeRead(result.files)}.`);
    }
  }

  private remembered(): Remembered {
    return Remembered.safeParse(this.context.workspaceState.get(STATE_KEY)).data ?? {};
  }

  private async remember(root: string, entry: Remembered[string] | undefined): Promise<void> {
    const others = Object.entries(this.remembered()).filter(([other]) => other !== root);
    await this.context.workspaceState.update(
      STATE_KEY,
      Object.fromEntries(entry ? [...others, [root, entry]] : others),
    );
  }
}
