import { visit } from 'jsonc-parser';
import { bounded } from './common/bounded.ts';
import { type Comment, describeComments } from './common/comments.ts';
import type { Language, Syntax } from './common/language.ts';

const ALLOWS_COMMENTS =
  /\.(?:jsonc|code-workspace)$|rc(?:\.json)?$|(?:^|\/)(?:[tj]sconfig[^/]*|\.?devcontainer|deno|turbo|appsettings[^/]*)\.json$|(?:^|\/)\.(?:vscode|zed)\//;
const FORBIDS_COMMENTS = /(?:^|\/)(?:package|composer)\.json$/;
const TEMPLATE_TAG = /\{\{|\{%|<%|[#$]\{|\$[(A-Za-z_]|@[\w.]+@|%\w+%|\b__[A-Z]\w*__/;
/** As in `"{{ env "HOME" }}"`, where the tag's own quotes seem to end the string. */
const TAG_WITH_QUOTES = /\{\{[^{}"]*"[^{}]*\}\}|<%[^%"]*"[^%]*%>|\$\{[^{}"]*"[^{}]*\}/;

/** Strings and numbers are kept as they are written, and keys in their order, repeated or not. */
function parseJson(text: string, path: string): Syntax | { errorLine: number } | 'gave up' {
  const tokens: string[] = [];
  const starts: number[] = [];
  const comments: Comment[] = [];
  const errors: number[] = [];
  const allowsComments = ALLOWS_COMMENTS.test(path);
  let hasTrailingComma = false;
  let followsComma = false;
  const keep = (offset: number, length: number): void => {
    tokens.push(text.slice(offset, offset + length));
    starts.push(offset);
    followsComma = false;
  };
  const close = (offset: number, length: number): void => {
    // A file that has comments is plainly read by something lenient, whatever its name.
    if (followsComma && !allowsComments && comments.length === 0) errors.push(offset);
    hasTrailingComma ||= followsComma;
    keep(offset, length);
  };
  const byteOrderMark = text.startsWith('\uFEFF') ? '\uFEFF' : '';
  visit(
    text.replace(/^\uFEFF/, ' '),
    {
      onObjectBegin: keep,
      onArrayBegin: keep,
      onObjectEnd: close,
      onArrayEnd: close,
      onObjectProperty: (_, offset, length) => keep(offset, length),
      onLiteralValue: (_, offset, length) => keep(offset, length),
      onSeparator(sign, offset, length) {
        if (sign === ',') followsComma = true;
        else keep(offset, length);
      },
      onComment(start, length) {
        const [end, marker] = [start + length, text.slice(start, start + 2)];
        comments.push({ start, end, marker, text: text.slice(start + 2, marker === '/*' ? end - 2 : end) });
      },
      onError: (_, offset) => errors.push(offset),
    },
    { allowTrailingComma: true, disallowComments: FORBIDS_COMMENTS.test(path) },
  );
  if (errors[0] !== undefined) return failAt(text, errors[0]);
  const { obeyed, prose } = describeComments(text, comments, { leaves: starts, starts, ends: [] });
  // Where the name does not say what reads the file, a first comment or trailing comma may break that reader.
  const extensions = allowsComments ? '' : `${comments.length > 0} ${hasTrailingComma}`;
  return { code: `${byteOrderMark}${extensions}\n${tokens.join('\n')}${obeyed}`, comments: prose, boundaries: [] };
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
