import { setTimeout as sleep } from 'node:timers/promises';
import { Superseded, WinnowError } from '../errors.ts';
import { randomId } from '../hash.ts';
import type { TokenUsage } from '../model/model.ts';
import type { StoredRow } from '../store/stored-row.ts';
import { type Claim, hold, type Ledger, type Ruling, rule, type Spender, settle } from './ledger.ts';

export interface Reservation {
  maxTokens: number;
  amount: number;
  /** The response has begun, so other units can read the prompt cache. */
  started(): Promise<void>;
  settle(cost: number, usage: TokenUsage | null): Promise<void>;
}

export interface Budget {
  /** Waits while other calls may refund. Resolves to the reason if the call cannot be afforded. */
  reserve(claim: Omit<Claim, 'spender'>, signal: AbortSignal): Promise<Reservation | string>;
}

export const CAP_REACHED = 'cap reached';
export const CALL_TIMEOUT_MS = 5 * 60_000;
const STALL_MS = 30_000;

export function iterationBudget(row: StoredRow<Ledger>, spender: Spender): Budget {
  async function attemptReservation(claim: Claim, attempt: string, stalled: boolean): Promise<[Ruling, Ledger]> {
    let ruling: Ruling = { kind: 'deny' };
    const ledger = await row.update((current) => {
      if (!current) return undefined;
      if (current.halted) throw new WinnowError(current.halted.code, current.halted.message);
      const now = Date.now();
      ruling = rule(current, claim, now, stalled);
      if (ruling.kind !== 'grant') return undefined;
      return hold(current, attempt, { spender, amount: ruling.amount, until: now + CALL_TIMEOUT_MS });
    });
    if (!ledger) throw new Superseded();
    return [ruling, ledger];
  }

  return {
    async reserve(claim, signal) {
      const attempt = randomId();
      let lastActivity = { mark: '', at: Date.now() };
      for (let pause = 10; ; pause = Math.min(pause * 2, 250)) {
        signal.throwIfAborted();
        const stalled = Date.now() - lastActivity.at > STALL_MS;
        const [ruling, ledger] = await attemptReservation({ ...claim, spender }, attempt, stalled);
        if (ruling.kind === 'deny') return CAP_REACHED;
        if (ruling.kind === 'grant') {
          return {
            maxTokens: ruling.maxTokens,
            amount: ruling.amount,
            async started() {
              if (ledger.coldUntil > 0) await row.update((current) => current && { ...current, coldUntil: 0 });
            },
            async settle(cost, usage) {
              await row.update((current) => current && settle(current, attempt, cost, usage));
            },
          };
        }
        const mark = `${ledger.calls} ${ledger.spent} ${ledger.filesDone}`;
        const calling = Object.values(ledger.holds).some(({ until }) => until > Date.now());
        if (calling || mark !== lastActivity.mark) lastActivity = { mark, at: Date.now() };
        await sleep(pause);
      }
    },
  };
}
