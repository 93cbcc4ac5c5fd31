import { describeLayout } from './comment-layout.ts';

export interface Comment {
  start: number;
  end: number;
  /** Its opening marker, such as `//` or `/**`. */
  marker: string;
  /** Without its markers. */
  text: string;
}

/** The offsets of the nodes that a form holds. Counting them places a comment in a way that layout does not alter. */
export interface Landmarks {
  leaves: number[];
  starts: number[];
  ends: number[];
}

const ADDRESSED_TO_A_TOOL = [
  /@(?:ts-|jsx|flow|noflow|refresh|vite-|ng[A-Z]|\w+-(?:environment|ignore)|(?:type|satisfies) ?\{)/,
  /[@#]\s?(?:__[A-Z_]+__|source(?:Mapping)?URL)|\/\s*<(?:reference|amd)|\$Flow|webpack[A-Z]\w+\s*:/,
  /(?:eslint|oxlint|tslint|jshint|jslint|flowlint|yamllint|shellcheck|hadolint|NOSONAR|nosec|nosem|noqa|lgtm)/,
  /(?:globals?|exported) [\w$]+\s*(?:[,:]|$)|(?:renovate|pragma|yaml-language-server|noinspection)\b/,
  /[\w:-]{2,40}[ :-] ?(?:ignore|disable|enable|skip|allow)(?:[:=-]|$| (?:next|if|else|file|start|stop|line)\b)/,
  /(?:biome|deno-lint|prettier|dprint)-ignore|x-release-please|\{"\$/,
];
const OBEYED = new RegExp(`^(?:${ADDRESSED_TO_A_TOOL.map(({ source }) => source).join('|')})`);
/**
 * Directives that apply to a node or a region. Any other directive may apply to a line, so moving code on or off that
 * line is a real change.
 */
const IGNORES_LINES =
  /^\s*(?:istanbul|prettier|webpack|globals?\b|exported|eslint(?:-disable|-enable|-env)?(?:\s|$)|[@#]__|\/\s*<|@(?:type|satisfies|vite|jsx|flow|\w+-environment))/m;

function linesOf({ text, marker }: Comment): string[] {
  const lines = text.split(/\r\n?|[\n\u2028\u2029]/).map((line) => line.trim());
  return marker.startsWith('/*') ? lines.map((line) => line.replace(/^\*(?:\s+|$|(?=@))/, '')) : lines;
}

export function isObeyed(comment: Comment): boolean {
  const { marker, text, start } = comment;
  // Flow's types in comments, ytt's annotations, and a first line such as #cloud-config.
  if (marker === '/*' ? text[0] === ':' : marker === '#' && (start === 0 ? /^\S/ : /^@/).test(text)) return true;
  return linesOf(comment).some((line) => OBEYED.test(line));
}

/** @returns `obeyed`, which belongs with the code, and `prose`, which is the same however sentences are wrapped. */
export function describeComments(
  source: string,
  comments: Comment[],
  landmarks: Landmarks,
): { obeyed: string; prose: string } {
  if (comments.length === 0) return { obeyed: '', prose: '' };
  const leaves = counterOf(landmarks.leaves);
  let edges: { starts: Counter; ends: Counter } | undefined;
  const obeyed: unknown[] = [];
  const prose: Array<{ place: number; marker: string; words: string[] }> = [];
  for (const comment of comments) {
    const { start, marker } = comment;
    const lines = linesOf(comment).filter((line) => line !== '');
    if (isObeyed(comment)) {
      edges ??= { starts: counterOf(landmarks.starts), ends: counterOf(landmarks.ends) };
      const reach = IGNORES_LINES.test(lines.join('\n')) ? [] : lineEdges(source, comment).map(edges.starts);
      obeyed.push([marker, /^\s/.test(comment.text), lines, edges.starts(start), edges.ends(start + 1), reach]);
      continue;
    }
    const place = leaves(start);
    if (prose.at(-1)?.place !== place || prose.at(-1)?.marker !== marker) prose.push({ place, marker, words: [] });
    for (const line of lines) prose.at(-1)?.words.push(line.replace(/[ \t]+/g, ' '));
  }
  return {
    obeyed: obeyed.length > 0 ? JSON.stringify(obeyed) : '',
    prose:
      prose.map(({ place, marker, words }) => `${place}${marker} ${words.join(' ')}\n`).join('') +
      describeLayout(source, comments),
  };
}

/** Where the comment's own line begins and ends and, unless it is about that line, where the lines after it end. */
function lineEdges(source: string, { start, end, text }: Comment): number[] {
  const endOfLine = (from: number): number => source.indexOf('\n', from) + 1 || source.length;
  const own = [source.lastIndexOf('\n', start) + 1, endOfLine(end)];
  if (/(?:disable|ignore)-line/.test(text)) return own;
  let next = endOfLine(end);
  const following = endOfLine(next);
  // TypeScript's directives pass over blank lines and other comments.
  while (next < source.length && /^\s*(?:\/\/|#|$)/.test(source.slice(next, endOfLine(next)))) next = endOfLine(next);
  return [...own, following, endOfLine(next)];
}

/** Counts the offsets below the one given. */
type Counter = (offset: number) => number;

function counterOf(offsets: number[]): Counter {
  const sorted = Uint32Array.from(offsets).sort();
  return (offset) => {
    let low = 0;
    for (let high = sorted.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if ((sorted[middle] as number) < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  };
}
