import { type Context, createContext, Script } from 'node:vm';

const MAX_TEXT_CHARS = 2_000_000;
const TIMEOUT_MS = 4000;

const CALL = new Script('work()');
let context: Context | undefined;

/**
 * Runs a parser that may overflow the stack, or backtrack for hours on a short text. Only a script's timeout can
 * interrupt synchronous code, which is all that the `vm` module is used for.
 */
export function bounded<Result>(text: string, work: () => Result): Result | 'gave up' {
  if (text.length > MAX_TEXT_CHARS) return 'gave up';
  context ??= createContext();
  context.work = work;
  try {
    return CALL.runInContext(context, { timeout: TIMEOUT_MS, displayErrors: false });
  } catch {
    return 'gave up';
  } finally {
    context.work = undefined;
  }
}
