import { digest } from '../../../core/base/hash.ts';
import type { Language } from '../../../core/syntax/common/language.ts';
import type { Allowance } from './allowance.ts';
import { type LineEdit, withoutEdits } from './edits.ts';
import type { Sides } from './sides.ts';

/** Finding the bodies takes a parse of its own, which a file with more of its lines changed does not repay. */
const MOST_CHANGED = 0.2;

/**
 * Edits that, when undone, put a name in place of each function body that the change leaves alone. A proof compares
 * several texts, and need then not read these bodies in each. No side can hold the name, so two texts have equal forms
 * only if each body stands as code at the same place in both.
 * @param edits All those of the file, in order.
 */
export async function findHollows(
  language: Language,
  { base, head }: Sides,
  edits: LineEdit[],
  allowance: Allowance,
): Promise<LineEdit[]> {
  if (!language.bodies) return [];
  const lines = head.split('\n');
  const changed = edits.reduce((sum, { added }) => sum + added.length, 0);
  if (changed > lines.length * MOST_CHANGED || withoutEdits(head, edits) !== base) return [];
  const bodies = await allowance.spend(head, language.bodies);
  if (bodies === 'gave up') return [];

  const name = `_${digest([base, head])}`;
  let next = 0;
  return bodies.flatMap(({ opens, closes }): LineEdit[] => {
    let edit = edits[next];
    while (edit && edit.line + edit.added.length <= opens) edit = edits[++next];
    if (edit && edit.line <= closes) return [];
    return [{ line: opens + 1, removed: [`${name}_${opens}`], added: lines.slice(opens, closes - 1) }];
  });
}
