// A Jupyter notebook as its cells' source. Outputs are only scanned for secrets.
import { visit } from 'jsonc-parser';
import type { DiffLine } from '../../../core/diff/file-diff.ts';
import { countChanged } from '../pieces/chunk.ts';
import { selectLines } from './select-lines.ts';
import type { View } from './view.ts';

/** What each line of the file is worth showing as. Lines with neither role hold outputs or punctuation. */
type Roles = Map<number, 'source' | 'setting'>;

const MADE_BY_RUNNING = ['outputs', 'attachments', 'execution_count', 'id'];
const TIMINGS = ['execution', 'ExecuteTime', 'executionInfo', 'outputId', 'widgets'];

export const notebookView: View = {
  name: 'notebook',
  covers: (path) => path.endsWith('.ipynb'),
  async show({ hunks, sides }) {
    const texts = await sides();
    if (!texts) return undefined;
    const [base, head] = [rolesIn(texts.base), rolesIn(texts.head)];
    const show = ({ kind, text, oldLine, newLine }: DiffLine): string | undefined => {
      const role = kind === 'removed' ? base.get(oldLine) : head.get(newLine);
      return role === 'source' ? unquoted(text) : role && kind !== 'context' ? text.trim() : undefined;
    };
    const shown = selectLines(hunks, show).filter((hunk) => countChanged(hunk) > 0);
    return shown.length > 0
      ? { hunks: shown, remark: "a notebook's cells and settings, without outputs" }
      : { hunks: [], remark: "only a notebook's outputs changed", isSample: true };
  },
};

/** @throws If it is not a notebook laid out as Jupyter does, with one value on a line. */
function rolesIn(text: string): Roles {
  const roles: Roles = new Map();
  let [isNotebook, lastLine] = [false, -1];
  if (text === '') return roles;
  visit(text, {
    onObjectProperty(name, _offset, _length, _line, _column, pathOf) {
      isNotebook ||= name === 'cells' && pathOf().length === 0;
    },
    onLiteralValue(_value, _offset, _length, line, _column, pathOf) {
      const path = pathOf();
      const [top, , field] = path;
      const isOutput = top === 'cells' && MADE_BY_RUNNING.includes(String(field));
      if (line === lastLine && !(isOutput && !roles.has(line + 1))) throw new Error('Two values share a line.');
      lastLine = line;
      if (top === 'cells' && field === 'source') roles.set(line + 1, 'source');
      else if (!isOutput && !path.some((key) => TIMINGS.includes(String(key)))) roles.set(line + 1, 'setting');
    },
    onError() {
      throw new Error('It is not JSON.');
    },
  });
  if (!isNotebook) throw new Error('It has no cells.');
  return roles;
}

/** The line's JSON string as the code that it holds. A cell that is saved as one string keeps its breaks spelled out. */
function unquoted(text: string): string {
  const literal = text.replace(/^\s*(?:"source"\s*:\s*\[?\s*)?/, '').replace(/\s*\]?,?\s*$/, '');
  try {
    return String(JSON.parse(literal))
      .replace(/\r?\n$/, '')
      .replaceAll('\n', '\\n');
  } catch {
    // A mask can cover part of an escape.
    return text.trim();
  }
}
