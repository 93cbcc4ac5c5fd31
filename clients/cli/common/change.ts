import { describeEmpty, type LocalChange } from '../../service/upload-change.ts';
import { EXIT } from './exit-status.ts';
import type { Format } from './flags.ts';
import { readPatch } from './read-input.ts';
import { reporterFor } from './reporter.ts';
import { printResult } from './streams.ts';

export async function patchChange(file: string, repo: string): Promise<LocalChange> {
  return { repo, patch: await readPatch(file), label: file === '-' ? 'the patch on standard input' : file };
}

export function reportEmpty(change: LocalChange, format: Format): number {
  const message = describeEmpty(change);
  printResult(reporterFor(format).notice(message, { empty: true, message }));
  return EXIT.ok;
}
