import { type FileDiff, type Hunk, numberLines } from '../diff/file-diff.ts';
import type { Severity } from '../review/issue.ts';
import { mayBeCode } from './hidden-code.ts';
import { findSecrets } from './mask.ts';
import { applyMasks, MASK, maskOnly, type Secret } from './secret.ts';
import { findSideSecrets, type Sides } from './side-secrets.ts';

export interface AddedSecret {
  kind: string;
  severity: Severity;
  startLine: number;
  endLine: number;
}

export interface MaskedFile {
  hunks: Hunk[];
  added: AddedSecret[];
  mayHideCode: boolean;
  /** The first added line whose mask hides a new value that may be a setting. */
  hiddenLine: number | undefined;
}

/** Git cuts a heading at 80 bytes, which can leave the start of a token that no rule recognises. */
const NEARLY_CUT_HEADING = 76;

/** Masks every line and heading of a file's diff, and lists the reportable secrets that its added lines hold. */
export function maskHunks({ path, oldPath, status, hunks }: FileDiff, origin = oldPath, sides: Sides = {}): MaskedFile {
  if (hunks.length === 0) return { hunks, added: [], mayHideCode: false, hiddenLine: undefined };
  // One text for the file, so that a key that begins in one hunk is still known in the next.
  const rows = hunks.flatMap(({ heading, lines }) => [heading, ...lines.map((line) => line.slice(1))]);
  const text = rows.join('\n');
  const isWhole = status === 'added' || status === 'deleted';
  const secrets = [
    ...findSecrets(path, text, origin),
    ...findSideSecrets(path, hunks, sides, isWhole),
    ...(origin ? findSideSecrets(origin, hunks, sides, isWhole).map(({ start, end }) => maskOnly(start, end)) : []),
  ];
  const maskedRows = secrets.length > 0 ? applyMasks(text, secrets).split('\n') : undefined;
  let row = 0;
  const masked = hunks.map((hunk) => {
    if (!maskedRows) return { ...hunk, heading: maskCutToken(hunk.heading) };
    const heading = maskCutToken(maskedRows[row++] ?? '');
    return { ...hunk, heading, lines: hunk.lines.map((line) => line.slice(0, 1) + maskedRows[row++]) };
  });
  const addedLinesOf = (chosen: Secret[]): number[] =>
    locateAdded(
      hunks,
      rows,
      text,
      chosen.map((secret) => ({ ...secret, kind: '', severity: 'low' })),
    ).map(({ startLine }) => startLine);
  return {
    hunks: masked,
    added: locateAdded(hunks, rows, text, secrets),
    mayHideCode: addedLinesOf(secrets.filter((secret) => mayBeCode(text, secret))).length > 0,
    hiddenLine: firstNew(hunks, addedLinesOf(secrets.filter(({ hidesValue }) => hidesValue))),
  };
}

/** A line that only moved, or gained `export` or quotes, holds no new value. */
function firstNew(hunks: Hunk[], addedLines: number[]): number | undefined {
  if (addedLines.length === 0) return undefined;
  const plain = (text: string): string => text.trim().replace(/^export |["']/g, '');
  const lines = hunks.flatMap(numberLines);
  const removed = new Set(lines.filter(({ kind }) => kind === 'removed').map(({ text }) => plain(text)));
  const wanted = new Set(addedLines);
  return lines.find(({ kind, newLine, text }) => kind === 'added' && wanted.has(newLine) && !removed.has(plain(text)))
    ?.newLine;
}

function maskCutToken(heading: string): string {
  if (heading.length < NEARLY_CUT_HEADING || heading.length > 80) return heading;
  return heading.replace(/[\w+/=!@#%^-]{8,}$/, (word) => (/\d/.test(word) ? MASK : word));
}

function locateAdded(hunks: Hunk[], rows: string[], text: string, secrets: Secret[]): AddedSecret[] {
  const reportable = secrets.filter(({ severity }) => severity).sort((a, b) => a.start - b.start);
  if (reportable.length === 0) return [];
  const lines = hunks.flatMap((hunk) => [undefined, ...numberLines(hunk)]);
  const added: AddedSecret[] = [];
  let row = 0;
  let rowEnd = text.indexOf('\n');
  for (const { start, kind, severity } of reportable) {
    while (start > rowEnd) rowEnd += (rows[++row]?.length ?? 0) + 1;
    const line = lines[row];
    if (line?.kind !== 'added' || !severity) continue;
    const last = added.at(-1);
    if (last?.endLine === line.newLine) {
      if (severity === 'critical' || (severity === 'high' && last.severity === 'medium'))
        Object.assign(last, { kind, severity });
    } else if (kind === 'Private key' && last?.kind === kind && last.endLine === line.newLine - 1) {
      last.endLine = line.newLine;
    } else {
      added.push({ kind, severity, startLine: line.newLine, endLine: line.newLine });
    }
  }
  return added;
}
