import { Composer, isAlias, isMap, isScalar, isSeq, type ParsedNode, Parser, type Scalar, type YAMLError } from 'yaml';
import { bounded } from './common/bounded.ts';
import { type Comment, describeComments } from './common/comments.ts';
import type { Language, Syntax } from './common/language.ts';

/** A template is not YAML until it is filled in, even if it parses. `${{ }}` is filled in after parsing. */
const TEMPLATE_TAG = /(?<!\$)\{\{|\{%|<%/;
/** What a build or a deployment fills in, such as Maven's `@project.version@`. Most of these parse as they are. */
const PLACEHOLDER = /@[\w.-]+@|%[\w.]+%|[$%#]\{(?!\{)/;
/** Text that every version of YAML reads as a string, so that its quotes mean nothing. */
const ALWAYS_A_STRING = /^(?!(?:y|n|yes|no|on|off|true|false|null|e[+-]?\d+)$)(?:[a-z/*@]|\.\.?\/)[^$]*$/i;

function failAt(text: string, error: YAMLError): { errorLine: number } | 'gave up' {
  const errorLine = text.trimEnd().slice(0, error.pos[0]).split('\n').length;
  const line = text.split('\n', errorLine).at(-1) ?? '';
  return PLACEHOLDER.test(line) || isWidelyAccepted(text, error) ? 'gave up' : { errorLine };
}

/** libyaml and its ports let brackets and quotes continue at any indentation, and a comment touch a quote. */
function isWidelyAccepted(text: string, { message }: YAMLError): boolean {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  if (/^Flow .* sufficiently indented/.test(message)) return count(/[[{]/g) === count(/[\]}]/g);
  if (message.startsWith('Missing closing "')) return count(/(?<!\\)"/g) % 2 === 0;
  if (message.startsWith("Missing closing '")) return count(/\B'|'\B/g) % 2 === 0;
  return message.startsWith('Comments must be separated');
}

function parseYaml(text: string): Syntax | { errorLine: number } | 'gave up' {
  if (TEMPLATE_TAG.test(text)) return 'gave up';
  const tokens = [...new Parser().parse(text)];
  // The failsafe schema leaves scalars as text, so that 1.10 is not 1.1 and large numbers are not rounded.
  const documents = [...new Composer({ schema: 'failsafe', uniqueKeys: false }).compose(tokens, true, text.length)];
  const errors = documents.flatMap((document) => document.errors);
  if (errors.some(({ code }) => code === 'RESOURCE_EXHAUSTION')) return 'gave up';
  if (errors[0]) return failAt(text, errors[0]);

  const starts: number[] = [];
  const describe = (node: ParsedNode | null): unknown => {
    if (!node) return null;
    if (isAlias(node) || isScalar(node)) starts.push(node.range[0]);
    if (isAlias(node)) return { alias: node.source };
    const { tag, anchor } = node;
    if (isMap(node)) return { tag, anchor, map: node.items.map(({ key, value }) => [describe(key), describe(value)]) };
    if (isSeq(node)) return { tag, anchor, sequence: (node.items as ParsedNode[]).map(describe) };
    return { tag, anchor, text: node.source, mayBeTyped: mayBeTyped(node) };
  };
  const directives = tokens.flatMap((token) => (token.type === 'directive' ? [token.source] : []));
  const code = JSON.stringify([directives, documents.map(({ contents }) => describe(contents))]);
  const comments = commentsIn(tokens, []).sort((a, b) => a.start - b.start);
  const { obeyed, prose } = describeComments(text, comments, { leaves: starts, starts, ends: [] });
  return { code: code + obeyed, comments: prose, boundaries: [] };
}

function mayBeTyped({ type, source, tag }: Scalar.Parsed): boolean {
  return type === 'PLAIN' && (tag !== undefined || !ALWAYS_A_STRING.test(source));
}

function commentsIn(token: unknown, comments: Comment[]): Comment[] {
  if (typeof token !== 'object' || token === null) return comments;
  const { type, offset, source } = token as { type?: string; offset: number; source: string };
  if (type === 'comment')
    comments.push({ start: offset, end: offset + source.length, marker: '#', text: source.slice(1) });
  else for (const child of Object.values(token)) commentsIn(child, comments);
  return comments;
}

export const yaml: Language = {
  reportsErrors: true,
  parse: async (text) => bounded(text, () => parseYaml(text)),
};
