import type { LineEdit } from './edits.ts';

/**
 * The head with the blocks that no edit touches emptied, as their indentation shows them. It is a fraction of the file
 * and keeps each edit in its context, so if it parses the file need not. If it does not, that proves nothing.
 */
export function outlineOf(head: string, edits: LineEdit[]): string {
  const lines = head.split('\n');
  const isEdited = new Uint8Array(lines.length + 1);
  // A removal is seen at the lines on both sides of it.
  for (const { line, added } of edits)
    isEdited.fill(1, Math.max(0, line - (added.length ? 1 : 2)), line - 1 + (added.length || 1));

  const kept: string[] = [];
  const open: Array<{ indent: number; index: number; keptLines: number }> = [];
  let lastEdited = -1;
  for (const [index, line] of lines.entries()) {
    if (isEdited[index]) lastEdited = index;
    const indent = line.search(/\S/);
    while (indent >= 0 && (open.at(-1)?.indent ?? -1) >= indent) {
      const block = open.pop();
      if (block?.indent === indent && line[indent] === '}' && block.index > lastEdited) kept.length = block.keptLines;
    }
    kept.push(line);
    // A template's `${` may not be empty.
    if (/(?<!\$)\{\r?$/.test(line.slice(-3))) open.push({ indent, index, keptLines: kept.length });
  }
  return kept.join('\n');
}
