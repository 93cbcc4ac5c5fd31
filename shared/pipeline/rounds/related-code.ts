// The code in one file that some blocks lean on. It goes by names, and errs towards too much.
import { assignedIn, type Block, textOf, wordsOf } from '../../core/review/blocks.ts';
import { runsInCi } from '../../core/settings/path-kinds.ts';

const IMPORT = /^\s*(?:import|from|use|using)\b/;
const FIELD = /(?:\b(?:this|self)(?:\.|->)|@)(\w+)/g;
/** Each statement of these runs in the state that the ones above it left. */
const SCRIPT = /\.(?:sh|bash|zsh|ps1|bat|cmd|sql)$|Dockerfile[^/]*$/;

const textsOf = ({ lines }: Block): string[] => lines.map(({ text }) => text.trim());
const wordsIn = (block: Block): string[] => textsOf(block).flatMap(wordsOf);

/** In an order that moving them does not change. */
export function relatedTo(own: Block[], path: string, blocks: Block[]): string[] {
  const others = blocks.filter((block) => !own.includes(block));
  const used = new Set(own.flatMap(wordsIn));
  const named = namedBlocks(used, others);
  const fields = own.flatMap(textsOf).flatMap((text) => [...text.matchAll(FIELD)].map(([, name]) => name));
  const shared = new Set([...fields, ...named.flatMap(({ symbol, names }) => (symbol ? [] : names))]);
  const assignsShared = (text: string): boolean => assignedIn(text).some((name) => shared.has(name));
  return [
    ...[...named, ...setting(own, path, blocks)].map(textOf),
    ...others
      .filter(({ symbol }) => symbol)
      .flatMap(textsOf)
      .filter(assignsShared),
    ...others.flatMap((block) => importsOf(used, block)),
    ...others.flatMap((block) => callsOf(own, block)),
  ].sort();
}

/** The functions and values that are used, and what those values use in turn. */
function namedBlocks(used: Set<string>, blocks: Block[]): Block[] {
  const named = new Set<Block>();
  for (let before = -1; named.size > before; ) {
    before = named.size;
    for (const block of blocks) {
      if (named.has(block) || !block.names.some((name) => used.has(name))) continue;
      named.add(block);
      if (block.symbol === null) for (const word of wordsIn(block)) used.add(word);
    }
  }
  return [...named];
}

/** What shapes a statement without being named by it: a script's earlier steps, or a workflow's triggers and rights. */
function setting([first]: Block[], path: string, blocks: Block[]): Block[] {
  const at = first ? blocks.indexOf(first) : -1;
  if (at === -1 || first?.symbol) return [];
  const around = runsInCi(path) ? blocks : SCRIPT.test(path) ? blocks.slice(0, at) : [];
  return around.filter(({ symbol, within }) => symbol === null && within.length === 0);
}

/** Where a used name comes from, whatever else is imported with it. */
function importsOf(used: ReadonlySet<string>, block: Block): string[] {
  const text = textsOf(block).join(' ');
  const source = IMPORT.test(text) && /\bfrom\s+(\S+)/.exec(text)?.[1];
  if (!source) return [];
  return wordsOf(text.replace(source, ''))
    .filter((word) => used.has(word) && !IMPORT.test(word))
    .map((word) => `${word} from ${source}`);
}

/** The lines that name one of these functions, with those beside them that assign its arguments. */
function callsOf(own: Block[], block: Block): string[] {
  const texts = textsOf(block);
  if (IMPORT.test(texts[0] ?? '')) return [];
  const symbols = own.flatMap(({ symbol }) => symbol ?? []);
  const calls = texts.filter((text) =>
    symbols.some((symbol) => text.includes(symbol) && wordsOf(text).includes(symbol)),
  );
  const passed = new Set(calls.flatMap(wordsOf));
  return calls.length === 0
    ? []
    : [...calls, ...texts.filter((text) => assignedIn(text).some((name) => passed.has(name)))];
}
