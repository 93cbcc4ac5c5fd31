// Cuts a file into functions and statements by indentation alone, so that it works for any language and on part of a file.
import { declaredName } from './enclosing-symbol.ts';

export interface Line {
  number: number;
  text: string;
}

export interface Block {
  /** The first lines of the classes and other containers around it. */
  within: string[];
  /** Without blank lines and comments. */
  lines: Line[];
  /** Set if it is a function. */
  symbol: string | null;
  /** The names that it declares or assigns. */
  names: string[];
}

/** Anything longer that is not a function is taken for a container of smaller blocks. */
const LONGEST_STATEMENT = 60;
const DEEPEST_CONTAINER = 8;
const HEAD_CHARS = 200;

const NOT_CODE = /^\s*(?:$|\/\/|#\s|\/\*\*?\s*$|\*\/\s*$)/;
const CONTINUES = /^\s*(?:[)\]}]|\{\s*$|#(?:if|el|endif)|(?:end|else|elif|except|catch|finally|fi|done)\b)/;
const DECORATOR = /^\s*(?:@[\w.]+(?:\(.*)?|#\[.*\]|\[[A-Z].*\])\s*$/;
const CONTAINER =
  /^\s*(?:[\w@]+\s+){0,4}(?:class|interface|impl|trait|module|namespace|object)\b(?!\s*[=.(:])|^(?:jobs|services|Resources):\s*$/;
const CALLBACK = /^(?!\s*(?:describe|suite|context)\b).*(?:=>|\bfunc(?:tion)?\s*\(|\bdo\b|->)/;
/** Any of its lines can assign a name of the file. */
const COMPOUND = /^\s*(?:(?:if|for|while|try|with|switch|case)\b|(?:var|const)\s*\($)/;
const STRING_END = /^\s*(?:"""|'''|`|[A-Z]+;?$)/;
/** The target of an assignment, a field that is only declared, or an object that a method may change. */
const ASSIGNS =
  /^([^(=]*?)(?::[^=]*)?(?:[-+*/|&%.?]{0,2})=(?![=>])|^[\w\s<>[\],]+\s(\w+);\s*$|^\s*([\w$]+)\.[\w$]+\(.*\);?\s*$/;
const KEYWORDS = new Set(
  'const let var export public private protected static final readonly self this pub mut'.split(' '),
);

export const indentOf = (text: string): number => text.search(/\S/);
export const wordsOf = (text: string): string[] => text.match(/[\p{L}_][\p{L}\p{N}_]*/gu) ?? [];

/** Whether the line carries on the statement above it, although it is not indented under it. */
export const continuesBlock = (text: string): boolean => CONTINUES.test(text);

export function blocksOf(lines: Line[]): Block[] {
  return describe(
    lines.filter(({ text }) => !NOT_CODE.test(text)),
    [],
  );
}

function describe(lines: Line[], within: string[]): Block[] {
  return split(lines).flatMap((own): Block[] => {
    const start = Math.max(
      0,
      own.findIndex(({ text }) => !DECORATOR.test(text)),
    );
    const head = own[start]?.text.slice(0, HEAD_CHARS) ?? '';
    const isContainer = CONTAINER.test(head);
    const symbol = isContainer ? null : declaredName(head);
    const holdsBlocks = isContainer || (symbol === null && !CALLBACK.test(head) && own.length > LONGEST_STATEMENT);
    if (!holdsBlocks || within.length === DEEPEST_CONTAINER) {
      const assigning = COMPOUND.test(head) ? own.map(({ text }) => text) : [head];
      return [{ within, lines: own, symbol, names: symbol ? [symbol] : assigning.flatMap(assignedIn) }];
    }
    const opening = own.slice(0, start + 1);
    const inside = own
      .slice(start + 1)
      .filter(({ text }) => !/^\s*(?:[{}]|end);?\s*$/.test(text) || isInner(text, head));
    return [
      { within, lines: opening, symbol: null, names: [] },
      ...describe(inside, [...within, opening.map(({ text }) => text.trim()).join(' ')]),
    ];
  });
}

const isInner = (text: string, head: string): boolean => indentOf(text) > indentOf(head);

function split(lines: Line[]): Line[][] {
  const blocks: Line[][] = [];
  for (const line of lines) {
    const open = blocks.at(-1);
    const head = open?.[0]?.text ?? '';
    const follows = isInner(line.text, head) || continuesBlock(line.text) || DECORATOR.test(open?.at(-1)?.text ?? '');
    if (!open || !follows) blocks.push([line]);
    // Text at the margin, inside a string of several lines, did not end the function that holds it.
    else if (open.length === 1 && STRING_END.test(head)) rejoin(blocks, line);
    else open.push(line);
  }
  return blocks;
}

function rejoin(blocks: Line[][], line: Line): void {
  const recent = Math.max(0, blocks.length - LONGEST_STATEMENT);
  const holder = blocks.slice(recent).findLastIndex(([head]) => declaredName(head?.text ?? '') !== null);
  blocks.push([...blocks.splice(holder === -1 ? -1 : recent + holder).flat(), line]);
}

export function assignedIn(text: string): string[] {
  const [, target, field, receiver] = ASSIGNS.exec(text.slice(0, HEAD_CHARS)) ?? [];
  return wordsOf(target ?? field ?? receiver ?? '').filter((word) => !KEYWORDS.has(word));
}

/** Equal for two blocks that differ only in their place, their depth, blank lines and comments. */
export function textOf({ within, lines }: Block): string {
  const depth = indentOf(lines[0]?.text ?? '');
  return [...within, ...lines.map(({ text }) => `${indentOf(text) - depth} ${text.trim()}`)].join('\n');
}
