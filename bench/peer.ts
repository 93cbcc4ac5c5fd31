// open-code-review, run on every changed file against the same stand-in model.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { startMessagesApi } from '../test/support/messages-api/server.ts';
import type { Case } from './cases.ts';
import { measure } from './measure.ts';

const FILES_IN_A_GROUP = 10;

/** It first asks for groups of files, then may ask for a plan, and reviews each group until a `task_done` call. */
function findsNothing(call) {
  if (call.hasTools) return { toolCalls: [{ name: 'task_done', input: { state: 'DONE' } }] };
  const indexes = [...call.prompt.matchAll(/^\[(\d+)\]/gm)].map(([, index]) => Number(index));
  const groups = Array.from({ length: Math.ceil(indexes.length / FILES_IN_A_GROUP) }, (_, group) => ({
    label: `Group ${group + 1}`,
    files: indexes.slice(group * FILES_IN_A_GROUP, (group + 1) * FILES_IN_A_GROUP),
  }));
  return groups.length > 0 ? { json: groups } : { text: 'No risks found.' };
}

export async function runPeer(program: string, { id, dir, base, head }: Case, latencyMs: number) {
  // It needs a working tree, which is made before the clock starts.
  const scratch = mkdtempSync(join(tmpdir(), 'winnow-peer-'));
  const [tree, rules] = [join(scratch, 'tree'), join(scratch, 'rules.json')];
  const git = (...args: string[]) => execFileSync('git', args, { stdio: 'pipe', env: { PATH: process.env.PATH } });
  const api = await startMessagesApi({ answer: findsNothing, latencyMs, lenient: true });
  try {
    git('clone', '--shared', '--no-checkout', dir, tree);
    git('-C', tree, 'checkout', '--detach', head);
    writeFileSync(rules, JSON.stringify({ include: ['**/*'], rules: [] }));
    const env = {
      OCR_LLM_URL: `${api.url}/v1/messages`,
      OCR_LLM_TOKEN: 'test-key',
      OCR_LLM_MODEL: 'claude-sonnet-5-6',
      OCR_USE_ANTHROPIC: 'true',
      OCR_NO_UPDATE: '1',
      OCR_ENABLE_TELEMETRY: '0',
    };
    const run = await measure([resolve(program), 'review', '--from', base, '--to', head, '--rule', rules], env, tree);
    if (run.status !== 0) throw new Error(`open-code-review failed on ${id}: ${run.stderr}${run.stdout}`);
    return { ...run, api };
  } finally {
    await api.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}
