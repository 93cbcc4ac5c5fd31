// A header says that a file is output only if it is the file's own, and not one that the file prints.
import { type FileDiff, numberLines } from '../../core/diff/file-diff.ts';

const HEADER_LINES = 30;
const GENERATED =
  /@generated\b|\b(?:auto-?|automatically )generated\b|\b(?:code|file (?:is|was|has been)) generated\b|\bgenerated (?:by|from|with|code|file)\b/i;
const HANDS_OFF = /@generated\b|\bdo(?: not|n't) (?:manually )?(?:edit|modify|change)\b/i;
/** What may stand above a header without making it part of a string. */
const PREAMBLE = /^\s*(?:$|<\?(?:xml|php)\b[^>]*>?\s*$|package [\w.]+;?\s*$|['"]use strict['"];?\s*$|---\s*$)/;
const LINE_COMMENT = /^\s*(?:\/\/|#(?!!)|--|;)/;
const BLOCK_COMMENTS = [
  ['/*', '*/'],
  ['<!--', '-->'],
  ['"""', '"""'],
] as const;
const TEMPLATE_PATH =
  /\.(?:t(?:e?mpl(?:ate)?|pl|t)|got(?:m?pl|xt)|j2|jinja2?|erb|ejs|hbs|handlebars|mustache|liquid|ftl|vm|in|m4|stub)(?:\.|$)|(?:^|\/)_*(?:templates?|tmpl|tpl|stubs)_*\//i;
const TEMPLATE_SYNTAX = /\{\{-? ?(?:[.$#]|range\b|if\b|end\b|define\b|template\b)|\{%|<%/;

/** Whether the base has such a header and the change leaves it there. @param baseStart The base's first bytes. */
export function keepsHeader(file: FileDiff, baseStart: string | undefined): boolean {
  const [hunk] = file.hunks;
  const shown = hunk?.oldStart === 1 ? numberLines(hunk) : [];
  const sideOf = (other: string): string[] => shown.flatMap(({ kind, text }) => (kind === other ? [] : text));
  const base = baseStart?.replace(/^\xef\xbb\xbf/, '').split('\n') ?? sideOf('added');
  const header = headerOf(base);
  if (!isMarked(header) || file.newMode === '100755' || TEMPLATE_PATH.test(file.path)) return false;
  if (
    TEMPLATE_SYNTAX.test(baseStart ?? '') ||
    file.hunks.some(({ lines }) => lines.some((line) => TEMPLATE_SYNTAX.test(line)))
  ) {
    return false;
  }
  const removed = hunk
    ? numberLines(hunk).filter(({ kind, oldLine }) => kind === 'removed' && oldLine <= header.length)
    : [];
  const touchesMark = removed.some(({ text }) => GENERATED.test(text) || HANDS_OFF.test(text));
  return file.status === 'deleted' || !touchesMark || isMarked(headerOf(sideOf('removed')));
}

function isMarked(header: string[]): boolean {
  const text = header.join(' ');
  // A generator's own comments tell of what it writes.
  return GENERATED.test(text) && HANDS_OFF.test(text) && !/\b(?:generates|emits|writes|prints)\b/i.test(text);
}

/** The comments with which the file begins. */
function headerOf(lines: string[]): string[] {
  const header: string[] = [];
  let closer: string | undefined;
  for (const line of lines.slice(0, HEADER_LINES)) {
    const [opener, closes] = closer ? [] : (BLOCK_COMMENTS.find(([start]) => line.trimStart().startsWith(start)) ?? []);
    if (!closer && !opener && !PREAMBLE.test(line) && !LINE_COMMENT.test(line)) break;
    closer ??= closes;
    if (closer && line.trimStart().slice(opener?.length).includes(closer)) closer = undefined;
    header.push(line);
  }
  return header;
}
