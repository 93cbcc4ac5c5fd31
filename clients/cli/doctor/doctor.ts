import { resolve } from 'node:path';
import { count } from '../../../shared/core/base/text.ts';
import { EXIT } from '../common/exit-status.ts';
import type { GlobalFlags } from '../common/flags.ts';
import { reporterFor } from '../common/reporter.ts';
import { printResult } from '../common/streams.ts';
import { checkMachine } from './machine-checks.ts';
import { checkServer } from './server-checks.ts';

export async function doctor({ repo: dir, format }: GlobalFlags & { repo?: string }): Promise<number> {
  const { env } = process;
  const machine = await checkMachine(resolve(dir ?? '.'));
  const service = env.WINNOW_URL?.trim()
    ? await checkServer(env, machine.repo)
    : await (await import('./embedded-checks.ts')).checkEmbedded(env);
  const checks = [...machine.checks, ...service];
  const failures = checks.filter(({ status }) => status === 'failed').length;
  const listing = {
    columns: ['Check', 'Result', 'Detail'],
    rows: checks.map(({ name, status, detail }) => [name, status, detail]),
    notes: [failures > 0 ? `${count(failures, 'check')} failed.` : 'No check failed.'],
  };
  printResult(reporterFor(format).listing(listing, { ok: failures === 0, checks }));
  return failures > 0 ? EXIT.failed : EXIT.ok;
}
