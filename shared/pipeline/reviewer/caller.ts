import { setTimeout as sleep } from 'node:timers/promises';
import { type Model, ModelError, type ModelReply } from '../../contracts/model/model.ts';
import { WinnowError } from '../../core/base/errors.ts';
import { isCap, type Unread, unread } from '../../core/review/unread.ts';
import { type Budget, CALL_TIMEOUT_MS, type Reservation } from '../budget/budget.ts';
import { costOf, type Price } from '../budget/prices.ts';
import type { Prompt, PromptBound } from '../budget/worst-case.ts';

/** The model gave no usable answer. */
export class Unanswered extends Error {
  override readonly name = 'Unanswered';

  constructor(readonly unread: Unread) {
    super(unread.reason);
  }

  /** Whether a request with fewer files could still succeed. */
  get smallerMayDo(): boolean {
    return this.unread.reasonCode === 'too_large_for_model' || isCap(this.unread.reasonCode);
  }
}

const MAX_ATTEMPTS = 5;

export interface CallerOptions {
  model: Model;
  price: Price;
  budget: Budget;
  /** Aborted with an Unanswered at the deadline, and with a Superseded when the work is no longer wanted. */
  signal: AbortSignal;
  /** The first pause before a retry. */
  retryDelayMs: number;
}

export interface Call {
  prompt: Prompt;
  bound: PromptBound;
  maxTokens: number;
  leastTokens: number;
}

/** The only way to a model: every attempt is reserved before it is sent and settled after. */
export class Caller {
  constructor(private readonly options: CallerOptions) {}

  /** @returns The reply, and the `max_tokens` that the budget allowed it. */
  async call({ prompt, ...claim }: Call): Promise<{ reply: ModelReply; maxTokens: number }> {
    const { budget, price, signal, retryDelayMs } = this.options;
    for (let attempt = 1; ; attempt++) {
      const reservation = await budget.reserve({ ...claim, price }, signal);
      if (typeof reservation === 'string') throw new Unanswered(unread(reservation));
      const outcome = await this.send(prompt, reservation);
      if (!(outcome instanceof ModelError)) return { reply: outcome, maxTokens: reservation.maxTokens };

      signal.throwIfAborted();
      const { kind, retryAfterMs = 0 } = outcome.fault;
      if (kind === 'setup') throw new WinnowError('model_setup', outcome.message);
      if (kind === 'permanent' || attempt === MAX_ATTEMPTS || retryAfterMs > CALL_TIMEOUT_MS) {
        throw new Unanswered({ reasonCode: 'model_fault', reason: outcome.message });
      }
      const backoff = retryDelayMs * 2 ** (attempt - 1) * (0.5 + Math.random());
      await sleep(Math.max(backoff, retryAfterMs), undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }

  private async send(prompt: Prompt, reservation: Reservation): Promise<ModelReply | ModelError> {
    const { model, price, signal } = this.options;
    const call = new AbortController();
    const abort = (): void => call.abort();
    const timeout = setTimeout(abort, CALL_TIMEOUT_MS);
    signal.addEventListener('abort', abort);
    if (signal.aborted) abort();
    // Losing this write only makes the other units wait out their short pause.
    const onStart = (): void => void reservation.started().catch(() => undefined);
    try {
      const reply = await model.send({ ...prompt, maxTokens: reservation.maxTokens }, { signal: call.signal, onStart });
      await reservation.settle(reply.usage ? costOf(price, reply.usage) : reservation.amount, reply.usage);
      return reply;
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      await reservation.settle(error.fault.unbilled ? 0 : reservation.amount, null);
      return error;
    } finally {
      clearTimeout(timeout);
      signal.removeEventListener('abort', abort);
    }
  }
}
