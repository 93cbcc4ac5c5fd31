const DECLARATION =
  /\b(?:function\*?|def|class|fn|func|interface|struct|impl|trait|module)\s+(?:\([^)]*\)\s*)?([\w$]+)|^\s*(?!(?:if|else|for|while|switch|catch|return|do|with)\b)(?:[\w$<>[\],*&?:]+\s+)*[*&]*([\w$]+)\s*(?:=\s*(?:async\s*)?)?\(.*\{\s*$/;

/** The name of the function or class that this line declares. */
export function declaredName(text: string): string | null {
  const [, keyworded, called] = DECLARATION.exec(text.slice(0, 200)) ?? [];
  return keyworded ?? called ?? null;
}

/** The nearest declaration that the last line is, or is indented under. */
export function enclosingSymbol(lines: string[], heading: string): string | null {
  let depth = Number.POSITIVE_INFINITY;
  for (const text of [...lines.toReversed(), heading]) {
    const indent = text.search(/\S/);
    if (indent === -1 || indent >= depth) continue;
    depth = indent;
    const name = declaredName(text);
    if (name) return name;
  }
  return null;
}
