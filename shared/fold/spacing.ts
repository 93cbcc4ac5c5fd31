// Where spacing may be ignored: in a free-form language, outside strings that span lines.

const FREE_FORM = /\.(?:[cm]?[jt]sx?|go|java|kts?|rs|cs|c|cc|cpp|cxx|h|hpp|json)$/;
const COMMENT_OR_STRING =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|"""[^]*?(?:"""|$)|\b[rR]#*"[^]*?(?:"[#;,)]|$)|@"[^"]*"?|`(?:\\[^]|[^`\\])*`?|"(?:\\[^]|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'/g;
/** Rust's ordinary strings may span lines, and its lone apostrophes are lifetimes. */
const RUST_COMMENT_OR_STRING = /\/\/.*|\/\*[^]*?(?:\*\/|$)|'\\?"'|r(#+)"[^]*?(?:"\1|$)|"(?:\\[^]|[^"\\])*"?/g;
const MAX_SCANNED_CHARS = 1_000_000;

/** Whether spacing means nothing on these lines of the head, both included. */
export type Looseness = (firstLine: number, lastLine: number) => boolean;

export const isFreeForm = (path: string): boolean => FREE_FORM.test(path);

/** @param head The whole file. Without it, any line might lie in a string. */
export function loosenessOf(path: string, head: string | undefined): Looseness {
  if (head === undefined || head.length > MAX_SCANNED_CHARS || !isFreeForm(path)) return () => false;
  const quoted = new Set<number>();
  let [line, lineEnd] = [1, head.indexOf('\n')];
  const lineAt = (offset: number): number => {
    for (; lineEnd !== -1 && lineEnd < offset; line++) lineEnd = head.indexOf('\n', lineEnd + 1);
    return line;
  };
  for (const { 0: text, index } of head.matchAll(path.endsWith('.rs') ? RUST_COMMENT_OR_STRING : COMMENT_OR_STRING)) {
    if (text[0] === '/' || !text.includes('\n')) continue;
    const [first, last] = [lineAt(index), lineAt(index + text.length)];
    for (let inside = first; inside <= last; inside++) quoted.add(inside);
  }
  return (firstLine, lastLine) => {
    for (let at = firstLine; at <= lastLine; at++) if (quoted.has(at)) return false;
    return true;
  };
}
