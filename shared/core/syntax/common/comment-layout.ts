// Prose means the same however it is wrapped. Embedded YAML, code samples and annotations do not.

interface Span {
  start: number;
  end: number;
}

/** Neighbouring comments, and those of their lines whose breaks and indentation carry meaning. */
export interface LaidOut extends Span {
  layout: string;
}

/**
 * Recognises a passage whose layout matters, if one begins at this line. Gives the index of the line after it, and the
 * part that matters if that is not all of it.
 */
type Passage = (lines: string[], at: number) => { end: number; sample?: string[] } | undefined;

const TAB_WIDTH = 8;
const LIST_ITEM = /^\s*(?:[-*+•@]|\w{1,2}[.)]\s|<li>)/;

const indentOf = (line: string): number => line.search(/\S/);
const widthOfIndent = (line: string): number => indentOf(line.replaceAll('\t', ' '.repeat(TAB_WIDTH)));
const isBlank = (line: string | undefined): boolean => !line;

function firstAfter(lines: string[], start: number, test: (line: string) => boolean): number {
  let at = start + 1;
  while (at < lines.length && !test(lines[at] as string)) at++;
  return at;
}

/** A passage that runs from a line that opens it up to one that ends it, or to the end of the comment. */
const upTo =
  (opens: RegExp, ends?: RegExp): Passage =>
  (lines, at) =>
    opens.test(lines[at] as string) ? { end: firstAfter(lines, at, (line) => ends?.test(line) === true) } : undefined;

/** A passage whose first and last lines are markers that belong to it. */
const fenced =
  (opens: RegExp, closes: RegExp): Passage =>
  (lines, at) =>
    opens.test(lines[at] as string) ? { end: firstAfter(lines, at, (line) => closes.test(line)) + 1 } : undefined;

/** Formatters move the tags, and the `{@code }` within them, so only what they enclose counts. */
const preformatted: Passage = (lines, at) => {
  const [, rest] = (lines[at] as string).split(/<pre\b[^<>]*>/i);
  if (rest === undefined || /<\/pre>/i.test(rest)) return undefined;
  const end = firstAfter(lines, at, (line) => /<\/pre>/i.test(line)) + 1;
  const [enclosed = ''] = [rest, ...lines.slice(at + 1, end)].join('\n').split(/<\/pre>/i);
  const [opening] = /^\s*\{@code\b/.exec(enclosed) ?? [];
  const sample = opening ? enclosed.slice(opening.length).trimEnd().replace(/\}$/, '') : enclosed;
  return { end, sample: sample.replace(/^\n+/, '').trimEnd().split('\n') };
};

/** YAML with no fence or marker around it, recognised by a key with no value that is followed by another key. */
const mapping: Passage = (lines, at) =>
  /^\s*(?:- )?[\w./"'-]+:$/.test(lines[at] as string) && /^\s*(?:- )?[\w./"'-]+:(?:\s|$)/.test(lines[at + 1] ?? '')
    ? { end: firstAfter(lines, at, isBlank) }
    : undefined;

/** Lines that are set in from the prose, after a colon or a blank line. A list is prose. */
const indented: Passage = (lines, at) => {
  const [line = '', last = ''] = [lines[at], lines[at - 1]];
  const isIntroduced = isBlank(last) || (last.endsWith(':') && !LIST_ITEM.test(last));
  if (isBlank(line) || !isIntroduced || LIST_ITEM.test(line)) return undefined;
  let prose = at - 1;
  while (prose >= 0 && isBlank(lines[prose])) prose--;
  const margin = prose < 0 ? Infinity : widthOfIndent(lines[prose] as string);
  if (widthOfIndent(line) <= margin) return undefined;
  return { end: firstAfter(lines, at, (next) => !isBlank(next) && widthOfIndent(next) <= margin) };
};

const PASSAGES: Passage[] = [
  upTo(/^\s*(?:@(?:openapi|swagger|asyncapi|oas)\b|swagger:\w|---$)/i),
  // Inline script metadata, PEP 723.
  fenced(/^\s*\/\/\/ [\w-]+$/, /^\s*\/\/\/$/),
  fenced(/^\s*(?:```+|~~~)[^`~]*$/, /^\s*(?:```|~~~)/),
  fenced(/^\s*<code\b[^<>]*>$/i, /<\/code>/i),
  fenced(/^\s*[@\\](?:code|verbatim|startuml)\b/, /[@\\]end(?:code|verbatim|uml)/),
  preformatted,
  upTo(/^\s*@example\b|\{@snippet\b/, /^\s*@[a-z]+(?:\s|$)/),
  upTo(/^\s*>>> /, /^$/),
  mapping,
  indented,
];

/** Each must have a line to itself: Kubernetes' markers, such as `+kubebuilder:…` and `+optional`, and swag's tags. */
const ANNOTATION =
  /^\s*(?:\+[a-z][\w-]*(?:[:=]|$)|@(?:Summary|Description|ID|Tags|Accept|Produce|Param|Security|Success|Failure|Response|Header|Router|BasePath|securityDefinitions)\b)/;

/** @param comments In order, with their markers. */
export function findLaidOut(source: string, comments: Span[]): LaidOut[] {
  const runs: Array<Span & { lines: string[] }> = [];
  for (const { start, end } of comments) {
    const text = source.slice(start, end).trimEnd();
    const last = runs.at(-1);
    const continues = last && /^[ \t]*\r?\n[ \t]*$/.test(source.slice(last.end, start));
    const run = continues ? last : { start, end, lines: [] };
    if (!continues) runs.push(run);
    run.end = start + text.length;
    for (const line of bodyOf(text)) run.lines.push(line.trimEnd());
  }
  return runs.map(({ start, end, lines }) => ({ start, end, layout: layoutOf(lines) })).filter(({ layout }) => layout);
}

/** Equal for two files whose comments differ only in how their prose is wrapped, or where they stand as a whole. */
export const describeLayout = (source: string, comments: Span[]): string =>
  findLaidOut(source, comments)
    .map(({ layout }) => `\n${layout}`)
    .join('');

function bodyOf(comment: string): string[] {
  if (!comment.startsWith('/*')) return comment.replace(/^(?:#+|\/\/[/!]?)/, '').split('\n');
  return comment
    .slice(2, -2)
    .split('\n')
    .map((line) => line.replace(/^[ \t]*\*+/, ''));
}

function layoutOf(lines: string[]): string {
  const kept: string[] = [];
  for (let at = 0; at < lines.length; ) {
    let found: ReturnType<Passage>;
    for (const passage of PASSAGES) found ??= passage(lines, at);
    const line = lines[at] as string;
    const passage = found ? withoutMargin(found.sample ?? lines.slice(at, found.end)) : '';
    // One line has no layout, but an annotation ends with its line.
    if (passage.includes('\n')) kept.push(passage);
    else if (ANNOTATION.test(line)) kept.push(line.trim().replace(/\s+/g, ' '));
    at = found?.end ?? at + 1;
  }
  return kept.join('\n');
}

function withoutMargin(lines: string[]): string {
  const margin = lines.reduce((least, line) => (line ? Math.min(least, indentOf(line)) : least), Infinity);
  return lines
    .map((line) => line.slice(margin))
    .join('\n')
    .trimEnd();
}
