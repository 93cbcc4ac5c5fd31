import { decodeText } from '../../core/diff/decode.ts';
import type { FileDiff, Hunk } from '../../core/diff/file-diff.ts';
import type { Snapshot, SnapshotSide } from '../../core/snapshot/snapshot.ts';
import { dataView } from './views/data.ts';
import { lockView } from './views/lock/lock.ts';
import { notebookView } from './views/notebook.ts';
import type { Shown, Subject, View } from './views/view.ts';

/** The first that covers a path is used. */
const VIEWS: View[] = [lockView, notebookView, dataView];

export type Viewed = Shown & { name: string };

export const hasView = (path: string): boolean => VIEWS.some(({ covers }) => covers(path));

/** @param hunks Masked. */
export async function showView(
  file: FileDiff,
  hunks: Hunk[],
  snapshot: Snapshot | undefined,
): Promise<Viewed | undefined> {
  const view = VIEWS.find(({ covers }) => covers(file.path));
  const isRegular = [file.oldMode, file.newMode].every((mode) => mode === null || mode.startsWith('100'));
  if (!view || !isRegular || hunks.length === 0) return undefined;
  // Outside the view, so that a snapshot's fault is not taken for a file that does not parse.
  let snapshotFault: unknown;
  const sides: Subject['sides'] = () =>
    sidesOf(file, snapshot).catch((error: unknown) => {
      snapshotFault = error;
      return undefined;
    });
  const shown = await view.show({ file, hunks, sides }).catch(() => undefined);
  if (snapshotFault) throw snapshotFault;
  return shown && { ...shown, name: view.name };
}

async function sidesOf(file: FileDiff, snapshot: Snapshot | undefined): ReturnType<Subject['sides']> {
  const { path, oldPath, status, hunks } = file;
  const whole = (): string => hunks.flatMap(({ lines }) => lines.map((line) => line.slice(1))).join('\n');
  if (status === 'added') return { base: '', head: whole() };
  if (status === 'deleted') return { base: whole(), head: '' };
  const read = async (side: SnapshotSide, name: string): Promise<string | undefined> => {
    const bytes = (await snapshot?.read(side, [name]))?.get(name);
    return bytes && decodeText(bytes);
  };
  const [base, head] = await Promise.all([read('base', oldPath ?? path), read('head', path)]);
  return base === undefined || head === undefined ? undefined : { base, head };
}
