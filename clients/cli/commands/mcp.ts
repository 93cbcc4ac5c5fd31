import { resolve } from 'node:path';
import { serveMcp } from '../../mcp/serve.ts';
import { EXIT } from '../common/exit-status.ts';
import { guardInterrupts } from '../common/interrupts.ts';
import { printError, printRemark } from '../common/streams.ts';

export async function mcp({ repo, maxCost, wait }: { repo?: string; maxCost?: number; wait: number }): Promise<number> {
  if (process.stdin.isTTY)
    printRemark('Waiting for an MCP client. Have your agent start this command; Ctrl-C ends it.');
  const settings = { dir: resolve(repo ?? '.'), maxCost, waitMs: wait * 1000 };
  await guardInterrupts((signal) => serveMcp(settings, signal, printError));
  return EXIT.ok;
}
