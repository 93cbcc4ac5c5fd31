// A Rust macro receives raw tokens, so a rewrite that is safe in ordinary code may change what it does.
import { dedent, dropTrailingComma } from './rewrites.ts';
import { childOf, type Mark, type Node, oneOf, sourceOf, type Tree } from './tree.ts';

const TAKES_EXPRESSIONS = oneOf(`vec format format_args print println eprint eprintln write writeln panic unreachable
  unimplemented todo assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne matches concat`);
const TAKES_ITEMS = oneOf('lazy_static thread_local cfg_if bitflags');
const LIST_ATTRIBUTES = oneOf('derive allow warn deny forbid expect cfg feature');
const KEYWORD = /^(in|else|move|mut|ref|box|yield|dyn)$/;
const OPERATOR = /^(?:[-+*/%^&|<>=!]=|::|->|=>|<-|&&|\|\||<<|>>|\.[.=]|['$]\w|\w["'#])$/;

function definedMacros({ nodes }: Tree): Node[] {
  return nodes.filter(({ type }) => type === 'macro_definition');
}

export function marksOfMacros(tree: Tree): Mark[] {
  const marks: Mark[] = [];
  const quoting = definedMacros(tree).filter((macro) => sourceOf(macro, tree).includes('stringify'));
  const quotes = new Set(['stringify', ...quoting.map(({ children }) => children[1]?.text)]);
  let markedTo = 0;
  for (const { type, children, start: nodeStart } of tree.nodes) {
    if (type !== 'macro_invocation' && !type.startsWith('token_')) continue;
    children.forEach((child, index) => {
      const before = children[index - 1];
      const joint = tree.source.slice(child.start - 1, child.start + 1);
      if (before?.end === child.start && OPERATOR.test(joint)) marks.push({ at: child.start, text: joint });
      if (child.type !== 'token_tree' || before?.text !== '!' || child.start < markedTo) return;
      const path = children[index - 2];
      const name = (path?.children.at(-1) ?? path)?.text ?? '';
      // Formatters leave braces alone, since they often hold another language.
      const isForeign =
        childOf(child, '{') && /^\w+$/.test(name) && !TAKES_ITEMS.has(name) && !/^(if|while)$/.test(name);
      if (!quotes.has(name) && !isForeign) return;
      const [first, ...rest] = sourceOf(child, tree).split('\n');
      marks.push({ at: nodeStart, text: [first, ...dedent(rest)].join('\n') });
      markedTo = child.end;
    });
  }
  return marks;
}

/** Drops trailing commas within the standard macros and attributes, whose arguments are ordinary code. */
export function dropCommasInMacros(tree: Tree): void {
  const redefined = new Set(definedMacros(tree).map(({ children }) => children[1]?.text));
  const isStandard = (name = ''): boolean => TAKES_EXPRESSIONS.has(name) && !redefined.has(name);
  const ordinary = new Set<Node>();
  for (const node of tree.nodes) {
    if (node.type !== 'macro_invocation' && node.type !== 'attribute' && !ordinary.has(node)) continue;
    node.children.forEach((child, index) => {
      if (child.type !== 'token_tree') return;
      const [name, before] = [node.children[index - 2], node.children[index - 1]];
      const isMacro = before?.text === '!' && /identifier$/.test(name?.type ?? '');
      if (isMacro ? !isStandard(name?.text) : !ordinary.has(node) && !LIST_ATTRIBUTES.has(before?.text ?? '')) return;
      ordinary.add(child);
      const isCall =
        isMacro || (before?.type === 'identifier' && !KEYWORD.test(before.text ?? '') && name?.text !== "'");
      if (isCall || !mayBeOneTuple(child)) dropTrailingComma(child);
    });
  }
}

/** The commas of `(|a, b| c,)` and `(f::<A, B>(),)` do not all separate items. */
function mayBeOneTuple({ children }: Node): boolean {
  const head = children.slice(0, -2).find(({ text }) => /^[,|<]/.test(text ?? ''));
  return children[0]?.text === '(' && head?.text !== ',';
}
