import { type ParseError, type ParserOptions, type ParserPlugin, parse } from '@babel/parser';
import { bounded } from '../common/bounded.ts';
import { type Comment, describeComments } from '../common/comments.ts';
import type { Language } from '../common/language.ts';
import { findBoundaries } from './boundaries.ts';
import { formOf } from './form.ts';
import type { Node } from './node.ts';

interface Parsed {
  program: Node;
  comments: Node[];
  dialect: ParserOptions;
}

const PROPOSALS: ParserPlugin[] = [
  'decoratorAutoAccessors',
  'deferredImportEvaluation',
  'deprecatedImportAssert',
  'exportDefaultFrom',
  'sourcePhaseImports',
];

/** Errors about names and scopes. They leave the tree whole, and Babel is not always right about them in TypeScript. */
const TOLERATED = new Set(['VarRedeclaration', 'DuplicateExport', 'DuplicateDefaultExport']);

const TEMPLATE_TAG = /<%|\{%|\{\{[#/]/;

function dialectsOf(text: string, path: string): ParserOptions[] {
  const typescript: ParserPlugin = ['typescript', { dts: /\.d\.(?:\w+\.)?[cm]?ts$/.test(path) }];
  const bases: ParserPlugin[][] = /\.[cm]?ts$/.test(path)
    ? [[typescript]]
    : path.endsWith('.tsx')
      ? [[typescript, 'jsx']]
      : [['jsx'], ['jsx', 'flow']];
  const decorators: ParserPlugin[] = text.includes('@') ? ['decorators-legacy', 'decorators'] : ['decorators-legacy'];
  // Babel's own `unambiguous` never falls back to a script while it recovers from errors.
  return bases.flatMap((base) =>
    (['module', 'script'] as const).flatMap((sourceType) =>
      decorators.map((plugin) => ({ sourceType, plugins: [...base, plugin, ...PROPOSALS] })),
    ),
  );
}

function parseAs(text: string, dialect: ParserOptions): Omit<Parsed, 'dialect'> | ParseError {
  try {
    const { program, comments, errors } = parse(text, {
      ...dialect,
      attachComment: false,
      errorRecovery: true,
      allowReturnOutsideFunction: true,
      allowUndeclaredExports: true,
    });
    const error = errors?.find(({ reasonCode }) => !TOLERATED.has(reasonCode));
    return error ?? { program: program as unknown as Node, comments: (comments ?? []) as unknown as Node[] };
  } catch (error) {
    if (typeof (error as ParseError).reasonCode === 'string') return error as ParseError;
    throw error;
  }
}

function parseTree(text: string, path: string): Parsed | { errorLine: number } | 'gave up' {
  let errorLine = 1;
  for (const dialect of dialectsOf(text, path)) {
    const parsed = parseAs(text, dialect);
    if ('program' in parsed) return { ...parsed, dialect };
    // A proposal that the project's own build may well accept.
    if (/^Missing(?:OneOf)?Plugins?$/.test(parsed.reasonCode) && !/jsx|flow|typescript/.test(parsed.message)) {
      return 'gave up';
    }
    errorLine = Math.max(errorLine, parsed.loc.line);
  }
  return TEMPLATE_TAG.test(text.split('\n', errorLine).at(-1) ?? '') ? 'gave up' : { errorLine };
}

function toComment({ type, start, end, value }: Node): Comment {
  const text = String(value);
  if (type === 'CommentLine') return { start, end, marker: '//', text };
  return text[0] === '*' ? { start, end, marker: '/**', text: text.slice(1) } : { start, end, marker: '/*', text };
}

export const javascript: Language = {
  reportsErrors: true,
  parse: async (text, path) =>
    bounded(text, () => {
      const tree = parseTree(text, path);
      if (tree === 'gave up' || 'errorLine' in tree) return tree;
      const comments = tree.comments.map(toComment);
      const { form, landmarks } = formOf(tree.program, text, comments);
      const { obeyed, prose } = describeComments(text, comments, landmarks);
      const boundaries = findBoundaries(tree.program, tree.comments, text);
      return { code: `${JSON.stringify(tree.dialect)}${form}${obeyed}`, comments: prose, boundaries };
    }),
};
