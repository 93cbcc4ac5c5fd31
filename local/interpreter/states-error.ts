import { errorName, messageOf } from '../../shared/core/base/errors.ts';

/** A failure inside the machine, as Retry and Catch see it. */
export class StatesError extends Error {
  override readonly name = 'StatesError';

  constructor(
    readonly error: string,
    override readonly cause: string,
  ) {
    super(`${error}: ${cause}`);
  }

  /** What Lambda reports when a function throws. */
  static fromHandler(thrown: unknown): StatesError {
    const errorType = errorName(thrown) ?? 'Error';
    return new StatesError(errorType, JSON.stringify({ errorMessage: messageOf(thrown), errorType }));
  }

  matches(errorEquals: readonly string[]): boolean {
    if (this.error === 'States.Runtime') return false;
    if (errorEquals.includes(this.error)) return true;
    if (this.error === 'States.DataLimitExceeded') return false;
    return errorEquals.includes('States.ALL');
  }
}
