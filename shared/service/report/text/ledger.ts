import type { FileEntry } from '../../../core/review/result.ts';
import { groupSkipped, listPaths } from '../coverage.ts';
import { printableLine } from '../printable.ts';
import type { Step } from '../reporter.ts';
import { lines } from '../reporter.ts';
import type { Screen } from './screen.ts';

const LABEL_WIDTH = 9;
const PATHS_SHOWN = 5;

/** Entries that are already printable, one under another beside a label. */
export function labelled(screen: Screen, label: string, entries: string[]): string {
  return entries
    .map((entry, index) => screen.wrap(entry, screen.colors.bold((index === 0 ? label : '').padEnd(LABEL_WIDTH))))
    .join('\n');
}

/** Accounts for the files that no model read line by line. */
export function renderSkipped(screen: Screen, files: FileEntry[]): string {
  const { yellow, dim } = screen.colors;
  const groups = groupSkipped(files, PATHS_SHOWN).map((group) => {
    const label = printableLine(group.label);
    return `${group.disposition === 'unreviewed' ? yellow(label) : label}: ${dim(listPaths(group, printableLine))}`;
  });
  return labelled(screen, 'Skipped', groups);
}

export function renderNotes(screen: Screen, notes: string[]): string {
  return labelled(screen, notes.length === 1 ? 'Note' : 'Notes', notes.map(printableLine));
}

export function renderSteps(screen: Screen, label: string, steps: Step[]): string {
  const rendered = steps.map((step, index) => {
    const lead = labelled(screen, index === 0 ? label : '', [`${printableLine(step.advice)}:`]);
    return renderCommand(screen, lead, step, LABEL_WIDTH);
  });
  return lines(...rendered);
}

/** Puts a step's command after `lead`, its advice as laid out. A command is never wrapped, so that it can be copied. */
export function renderCommand(screen: Screen, lead: string, { advice, command }: Step, indent: number): string {
  const fits = indent + advice.length + command.length + 2 <= screen.width;
  const gap = fits ? ' ' : `\n${' '.repeat(indent + command.length + 2 <= screen.width ? indent + 2 : 0)}`;
  return lead + gap + screen.colors.cyan(printableLine(command));
}

export function titled(screen: Screen, title: string, entries: string[]): string {
  return entries.length > 0 ? [screen.wrap(screen.colors.bold(title)), ...entries].join('\n') : '';
}
