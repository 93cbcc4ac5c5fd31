// A mask hides whatever it covers from the model, so a change could use one to hide code.
import type { Secret } from './secret.ts';

/** What could end the string or comment that a password seems to be in, or begin a command or a call. */
const LEAVES_LITERAL = /['"`;|\r\u2028\u2029]|\*\/|-->|[?%]>|&&|\w\(.*\)/;

/** As in `a = 'password="'; run(); b = '"'`. Other kinds of secret have shapes that leave no room for code. */
export function mayBeCode(text: string, { kind, start, end }: Secret): boolean {
  return /^(?:Password|Secret)/.test(kind) && LEAVES_LITERAL.test(text.slice(start, end));
}
