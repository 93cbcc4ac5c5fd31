import { countBefore } from './tree.ts';

export interface Lines {
  /** The line, from 1, that holds a position. */
  at(position: number): number;
  startOf(line: number): number;
}

export function linesOf(source: string): Lines {
  const lines = [{ start: 0 }];
  for (let end = source.indexOf('\n'); end >= 0; end = source.indexOf('\n', end + 1)) lines.push({ start: end + 1 });
  return {
    at: (position) => countBefore(lines, position + 1),
    startOf: (line) => lines[line - 1]?.start ?? source.length,
  };
}
