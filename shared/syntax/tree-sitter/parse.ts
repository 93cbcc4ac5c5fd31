import { Language, type Tree as ParsedTree, Parser } from 'web-tree-sitter';
import type { Syntax } from '../language.ts';
import { boundariesOf } from './boundaries.ts';
import { copyTree } from './copy-tree.ts';
import { formOf } from './form.ts';
import type { Grammar } from './grammar.ts';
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

export async function parse(source: string, grammar: Grammar): Promise<Syntax | { errorLine: number } | 'gave up'> {
  if (source.length > MAX_CHARACTERS) return 'gave up';
  const language = await load(grammar.name);
  const parser = new Parser();
  let parsed: ParsedTree | null = null;
  try {
    const deadline = performance.now() + MAX_MILLISECONDS;
    const isLate = (): boolean => performance.now() > deadline;
    // Ending the input also stops a scanner that is too busy to report progress.
    const read = (index: number): string => (isLate() ? '' : source.slice(index, index + 4096));
    parsed = parser.setLanguage(language).parse(read, null, { progressCallback: isLate });
    if (!parsed || isLate()) return 'gave up';
    if (parsed.rootNode.hasError && !grammar.lex) return { errorLine: firstErrorLine(parsed) };
    const tree = copyTree(parsed, source, grammar.verbatim);
    if (!tree) return 'gave up';
    const boundaries = boundariesOf(tree, grammar);
    const lexed = grammar.lex?.(source) ?? tree;
    return 'errorLine' in lexed ? lexed : { ...formOf(lexed, grammar), boundaries };
  } catch (error) {
    // The parser ran out of stack or memory.
    if (error instanceof Error && /^(Range|Runtime)Error$/.test(error.name)) return 'gave up';
    throw error;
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
