import { resolve } from 'node:path';
import type { MessagesApi } from '../test/support/messages-api/server.ts';
import { audit } from './audit.ts';
import type { Case } from './cases.ts';
import { measure } from './measure.ts';

export interface ReviewOptions {
  dist: string;
  maxCost: string;
  dryRun?: boolean;
  /** Winnow's data folder. By default the review starts with an empty one. */
  home?: string;
}

/** Runs the built command on a case. With `dryRun`, the result is the quote. */
export async function reviewCase(entry: Case, api: MessagesApi, { dist, maxCost, dryRun, home }: ReviewOptions) {
  const change = ['--repo', entry.dir, '--base', entry.base, '--commit', entry.head];
  const flags = ['--max-cost', maxCost, '--format', 'json', ...(dryRun ? ['--dry-run'] : [])];
  const command = [process.execPath, resolve(dist, 'winnow.js'), 'review', ...change, ...flags];
  const run = await measure(command, { ...api.env, ...(home && { WINNOW_HOME: home }) });
  if (run.status === 2 || api.rejected.length > 0) {
    throw new Error(`${entry.id} failed: ${api.rejected[0]?.message ?? run.stderr}`);
  }
  const printed = JSON.parse(run.stdout);
  return { ...run, result: printed.result ?? printed };
}

/** Fails the benchmark if the result claims more than the model was sent. @returns The changed lines that it was sent. */
export function auditCase(entry: Case, files, calls): number {
  const { faults, linesSeen } = audit(entry, files, calls);
  for (const fault of faults.slice(0, 5)) console.error(`${entry.id}: ${fault}`);
  if (faults.length > 0) process.exitCode = 1;
  return linesSeen;
}

/** Works on `jobs` cases at a time. A whole run is long, so one case's failure does not stop the others. */
export async function forEachCase(cases: Case[], jobs: number, work: (entry: Case) => Promise<void>): Promise<void> {
  const waiting = [...cases];
  const failed: string[] = [];
  async function drain() {
    for (let entry = waiting.shift(); entry; entry = waiting.shift()) {
      try {
        await work(entry);
      } catch (error) {
        console.error(error);
        failed.push(entry.id);
        process.exitCode = 1;
      }
    }
  }
  await Promise.all(Array.from({ length: jobs }, drain));
  for (const id of failed) console.log(`- Failed, and not counted: ${id}`);
}

export const printRow = (cells: unknown[]): void => console.log(`| ${cells.join(' | ')} |`);

export function printHeading(columns: string[]): void {
  printRow(columns);
  printRow(columns.map(() => '---'));
}
