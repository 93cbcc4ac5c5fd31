import { Language, type Tree as ParsedTree, Parser } from 'web-tree-sitter';
import type { Syntax } from '../common/language.ts';
import { boundariesOf } from './boundaries.ts';
import { copyTree } from './copy-tree.ts';
import { formOf } from './form.ts';
import type { Grammar } from './grammar.ts';
import type { Tree } from './tree.ts';
import { readGrammar, readRuntime } from './wasm-files.ts';

const MAX_CHARACTERS = 1_000_000;
const MAX_MILLISECONDS = 5_000;

let runtime: Promise<void> | undefined;
let lastLoad: Promise<unknown> = Promise.resolve();
const languages = new Map<string, Promise<Language>>();

function load(name: string): Promise<Language> {
  let language = languages.get(name);
  if (!language) {
    runtime ??= Parser.init({ wasmBinary: readRuntime() });
    // One at a time: the runtime links each grammar through one table of symbols.
    language = Promise.all([runtime, lastLoad]).then(() => Language.load(readGrammar(name)));
    lastLoad = language.catch(() => undefined);
    languages.set(name, language);
  }
  return language;
}

type Failure = { errorLine: number } | 'gave up';

export async function parse(source: string, grammar: Grammar): Promise<Syntax | Failure> {
  if (source.length > MAX_CHARACTERS) return 'gave up';
  const language = await load(grammar.name);
  return bounded((isLate) => {
    const tree = grammar.lex?.(source) ?? parseTree(source, language, grammar, isLate);
    if (tree === 'gave up' || 'errorLine' in tree) return tree;
    // Definitions must be found now, because building the form rewrites the tree.
    let boundaries = grammar.lex ? undefined : boundariesOf(tree, grammar);
    const form = formOf(tree, grammar, isLate);
    if (!form) return 'gave up';
    return {
      ...form,
      // A language with a lexer has not been through tree-sitter yet, and only a file that must be split needs to.
      get boundaries() {
        boundaries ??= parseBoundaries(source, language, grammar);
        return boundaries;
      },
    };
  });
}

function bounded<T>(work: (isLate: () => boolean) => T): T | 'gave up' {
  const deadline = performance.now() + MAX_MILLISECONDS;
  try {
    return work(() => performance.now() > deadline);
  } catch (error) {
    // The parser or a pattern ran out of stack or memory.
    if (/^(Range|Runtime)Error$/.test((error as Error).name)) return 'gave up';
    throw error;
  }
}

function parseBoundaries(source: string, language: Language, grammar: Grammar): Syntax['boundaries'] {
  const tree = bounded((isLate) => parseTree(source, language, grammar, isLate));
  return tree === 'gave up' || 'errorLine' in tree ? [] : boundariesOf(tree, grammar);
}

function parseTree(source: string, language: Language, grammar: Grammar, isLate: () => boolean): Tree | Failure {
  const parser = new Parser();
  let parsed: ParsedTree | null = null;
  try {
    // Ending the input also stops a scanner that is too busy to report progress.
    const read = (index: number): string => (isLate() ? '' : source.slice(index, index + 4096));
    parsed = parser.setLanguage(language).parse(read, null, { progressCallback: isLate });
    if (!parsed || isLate()) return 'gave up';
    if (parsed.rootNode.hasError && !grammar.lex) {
      return grammar.unsupported?.test(source) ? 'gave up' : { errorLine: firstErrorLine(parsed) };
    }
    return copyTree(parsed, source, grammar.verbatim, isLate) ?? 'gave up';
  } finally {
    parsed?.delete();
    parser.delete();
  }
}

function firstErrorLine(parsed: ParsedTree): number {
  let node = parsed.rootNode;
  for (;;) {
    const inner = node.children.find((child) => child.hasError);
    if (!inner) return node.startPosition.row + 1;
    node = inner;
  }
}
