import { bounded } from './common/bounded.ts';
import { type Comment, describeComments } from './common/comments.ts';
import type { Language, Syntax } from './common/language.ts';

const TOKEN =
  /[ \t\r\n]*(?:([{}[\],:]|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null)|(\/\/.*|\/\*[\s\S]*?\*\/)|$)?/y;

const ALLOWS_COMMENTS =
  /\.(?:jsonc|code-workspace)$|rc(?:\.json)?$|(?:^|\/)(?:[tj]sconfig[^/]*|\.?devcontainer|deno|turbo|appsettings[^/]*)\.json$|(?:^|\/)\.(?:vscode|zed)\//;
const FORBIDS_COMMENTS = /(?:^|\/)(?:package|composer)\.json$/;
const TEMPLATE_TAG = /\{\{|\{%|<%|[#$]\{|\$[(A-Za-z_]|@[\w.]+@|%\w+%|\b__[A-Z]\w*__/;
/** As in `"{{ env "HOME" }}"`, where the tag's own quotes seem to end the string. */
const TAG_WITH_QUOTES = /\{\{[^{}"]*"[^{}]*\}\}|<%[^%"]*"[^%]*%>|\$\{[^{}"]*"[^{}]*\}/;

type Expected = 'value' | 'key' | 'colon' | 'separator' | 'end';

/** Strings and numbers are kept as they are written, and keys in their order, repeated or not. */
function parseJson(text: string, path: string): Syntax | { errorLine: number } | 'gave up' {
  const tokens: string[] = [];
  const starts: number[] = [];
  const comments: Comment[] = [];
  const closers: string[] = [];
  const allowsComments = ALLOWS_COMMENTS.test(path);
  let hasTrailingComma = false;
  let expected: Expected | undefined = 'value';
  let start = 0;
  const byteOrderMark = text.startsWith('\uFEFF') ? '\uFEFF' : '';
  for (TOKEN.lastIndex = byteOrderMark.length; expected; ) {
    const [, token, comment] = TOKEN.exec(text) ?? [];
    const end = TOKEN.lastIndex;
    start = end - (token ?? comment ?? '').length;
    if (comment && !FORBIDS_COMMENTS.test(path)) {
      const marker = comment.slice(0, 2);
      comments.push({ start, end, marker, text: comment.slice(2, marker === '/*' ? -2 : undefined) });
      continue;
    }
    if (!token) break;
    const previous = tokens.at(-1);
    const isTrailing = previous === ',' && (allowsComments || comments.length > 0);
    if (token === closers.at(-1) && (isTrailing || previous === '{' || previous === '[')) {
      if (isTrailing) tokens.pop();
      hasTrailingComma ||= isTrailing;
      expected = 'separator';
    }
    expected = advance(expected, token, closers);
    tokens.push(token);
    if (token !== ',') starts.push(start);
  }
  if (expected !== 'end' || start < text.length) return failAt(text, start);
  const { obeyed, prose } = describeComments(text, comments, { leaves: starts, starts, ends: [] });
  // Where the name does not say what reads the file, a first comment or trailing comma may break that reader.
  const extensions = allowsComments ? '' : `${comments.length > 0} ${hasTrailingComma}`;
  return { code: `${byteOrderMark}${extensions}\n${tokens.join('\n')}${obeyed}`, comments: prose, boundaries: [] };
}

/** What may follow the token, or undefined if it may not stand here. */
function advance(expected: Expected, token: string, closers: string[]): Expected | undefined {
  if (token[0] === '"' && !isString(token)) return undefined;
  if (expected === 'key') return token[0] === '"' ? 'colon' : undefined;
  if (expected === 'colon') return token === ':' ? 'value' : undefined;
  if (expected === 'separator') {
    if (token === ',') return closers.at(-1) === '}' ? 'key' : 'value';
    if (token !== closers.pop()) return undefined;
  } else if (expected === 'end' || '}],:'.includes(token)) {
    return undefined;
  } else if (token === '{' || token === '[') {
    closers.push(token === '{' ? '}' : ']');
    return token === '{' ? 'key' : 'value';
  }
  return closers.length > 0 ? 'separator' : 'end';
}

function isString(token: string): boolean {
  return !/\\|[^ -\uffff]/.test(token.replace(/\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/g, ''));
}

function failAt(text: string, offset: number): { errorLine: number } | 'gave up' {
  const errorLine = text.slice(0, Math.min(offset, text.trimEnd().length)).split('\n').length;
  const line = text.split('\n', errorLine).at(-1) ?? '';
  const isTemplate = TEMPLATE_TAG.test(line.replace(/"[^"]*"/g, '')) || TAG_WITH_QUOTES.test(line);
  return isTemplate || isJsonLines(text) ? 'gave up' : { errorLine };
}

/** One record on each line. Such files are often named .json. */
function isJsonLines(text: string): boolean {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  try {
    return lines.length > 1 && lines.every((line) => typeof JSON.parse(line) === 'object');
  } catch {
    return false;
  }
}

export const json: Language = {
  reportsErrors: true,
  parse: async (text, path) => bounded(text, () => parseJson(text, path)),
};
