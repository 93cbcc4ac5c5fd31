import { editsBetween, type TokenEdit } from './token-edits.ts';

export type Differ = typeof editsBetween;

/** Compares each pair of lines once, since a codemod edits the same line in many files. */
export function rememberingDiffer(): Differ {
  const known = new Map<string, TokenEdit[] | undefined>();
  return (removed, added, isLoose, line) => {
    const [row, now] = [removed[0], added[0]];
    if (!row || !now || removed.length > 1 || added.length > 1) return editsBetween(removed, added, isLoose, line);
    const key = `${isLoose}\n${row.text}\n${now.text}`;
    const edits = known.get(key);
    if (!edits) {
      const fresh = editsBetween(removed, added, isLoose, line);
      // An edit that leaves a blank line is placed by `line`.
      if (now.text.trim() !== '') known.set(key, fresh);
      return fresh;
    }
    return edits.map((edit) => {
      const origin = edit.origin && { row, column: edit.origin.column, stringAt: edit.origin.stringAt };
      return { ...edit, line: now.line, origin };
    });
  };
}
