// A long change to records or snapshots as its shape and a sample. The checks still see every line.

import { clip, grouped } from '../../../core/base/text.ts';
import { type DiffLine, numberLines } from '../../../core/diff/file-diff.ts';
import { isConfiguration, isData, isSecurityPath, isTest } from '../../../core/settings/path-kinds.ts';
import { pieceSize } from '../pieces/piece.ts';
import { selectLines } from './select-lines.ts';
import type { View } from './view.ts';

/** A shorter diff is cheap enough to read whole. */
const LEAST_CHARS = 12_000;
const FIRST_LINES = 8;
const MOST_SHAPES = 40;
const LINE_CHARS = 300;
/** JSON is data only if its lines repeat a few shapes this often. Settings and schemas vary far more. */
const LINES_FOR_EACH_SHAPE = 25;
const DESCRIBES_A_SYSTEM =
  /"(?:\$schema|\$ref|openapi|swagger|AWSTemplateFormatVersion|Statement|Effect|apiVersion|scripts|command|dependencies)"\s*:/;

export const dataView: View = {
  name: 'data',
  // Roles and permissions are often kept as records, and each one matters.
  covers: (path) =>
    (isData(path) || path.endsWith('.json')) && (isTest(path) || !(isSecurityPath(path) || isConfiguration(path))),
  async show({ file, hunks }) {
    if (pieceSize({ path: file.path, hunks }) < LEAST_CHARS) return undefined;
    const isJson = file.path.endsWith('.json');
    const all = hunks.flatMap(numberLines).filter(({ kind }) => kind !== 'context');
    const changed = withoutKept(all);
    const shapes = new Map<string, { first: DiffLine; count: number }>();
    for (const line of changed) {
      const shape = line.kind + shapeOf(line.text, isJson);
      const known = shapes.get(shape) ?? { first: line, count: 0 };
      known.count++;
      shapes.set(shape, known);
    }
    if (isJson && !areRecords(all, shapes.size, file.path)) return undefined;

    // The odd line out is the likeliest mistake.
    const rarest = [...shapes.values()].sort((a, b) => a.count - b.count).slice(0, MOST_SHAPES);
    const firstOf = (kind: DiffLine['kind']): DiffLine[] =>
      changed.filter((line) => line.kind === kind).slice(0, FIRST_LINES);
    const sample = new Set(
      [...firstOf('added'), ...firstOf('removed'), ...rarest.map(({ first }) => first)].map(placeOf),
    );
    return {
      hunks: selectLines(hunks, (line) => (sample.has(placeOf(line)) ? clip(line.text, LINE_CHARS) : undefined)),
      remark: `data: a sample of ${grouped(file.additions)} added and ${grouped(file.deletions)} removed lines, with the first ones and the rarest of their ${grouped(shapes.size)} shapes`,
      isSample: true,
    };
  },
};

/** A new line ending, order or trailing comma would otherwise bury the few lines whose values changed. */
function withoutKept(lines: DiffLine[]): DiffLine[] {
  const valuesOf = ({ text }: DiffLine): string => text.trim().replace(/,$/, '');
  const surplus = new Map<string, number>();
  for (const line of lines)
    surplus.set(valuesOf(line), (surplus.get(valuesOf(line)) ?? 0) + (line.kind === 'added' ? 1 : -1));
  const changed = lines.filter((line) => (surplus.get(valuesOf(line)) ?? 0) * (line.kind === 'added' ? 1 : -1) > 0);
  return changed.length > 0 ? changed : lines;
}

const placeOf = ({ kind, oldLine, newLine }: DiffLine): string => `${kind} ${oldLine} ${newLine}`;

/** What is left of a line without its values. The keys of JSON stay. */
function shapeOf(text: string, keepsKeys: boolean): string {
  return text
    .slice(0, 2 * LINE_CHARS)
    .trim()
    .replace(/"(?:[^"\\]|\\.)*"(\s*:)?|[\p{L}\p{N}][\p{L}\p{N} ._:/@+-]*/gu, (value, colon) => {
      if (colon && keepsKeys) return value;
      if (/^[0.]+$/.test(value)) return '0';
      return /^[\d ._:/+-]+$/.test(value) ? '9' : 'a';
    });
}

function areRecords(changed: DiffLine[], shapes: number, path: string): boolean {
  if (isTest(path)) return true;
  // A whole data set can stand on one line.
  const [only] = changed.length <= 2 ? changed : [];
  const repeats = only ? /^\s*\[\s*[[{\d-]/.test(only.text) : changed.length >= LINES_FOR_EACH_SHAPE * shapes;
  return repeats && !changed.some(({ text }) => DESCRIBES_A_SYSTEM.test(text));
}
