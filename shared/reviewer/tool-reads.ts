// A cached result is valid only while the tools would still show what they showed.
import * as z from 'zod';
import { digest } from '../hash.ts';
import type { ToolCall, ToolResult } from '../model/model.ts';
import type { Suppressed } from '../review/result.ts';
import { runTool, type ToolSources } from './tools.ts';

export const ToolRead = z.object({ name: z.string(), input: z.unknown(), saw: z.string() });
export type ToolRead = z.infer<typeof ToolRead>;

const MAX_CALLS_IN_A_TURN = 12;

/** Runs a turn's tool calls, and adds each to `reads`. */
export async function runAndRecord(calls: ToolCall[], sources: ToolSources, reads: ToolRead[]): Promise<ToolResult[]> {
  const results: ToolResult[] = [];
  for (const { id, name, input } of calls) {
    if (results.length >= MAX_CALLS_IN_A_TURN) {
      results.push({ callId: id, text: 'Too many calls in one turn. Ask again if you need this.', isError: true });
      continue;
    }
    const output = await runTool(name, input, sources);
    // The log differs after every commit and rebase, and says nothing of the code.
    if (name !== 'log') reads.push({ name, input, saw: digest(output) });
    results.push({ callId: id, ...output });
  }
  return results;
}

/** What a cached result rests on, apart from its own diff. */
export interface Grounds {
  reads: ToolRead[];
  suppressed: Suppressed[];
}

/** Returns a test of whether a result's grounds still hold, which repeats each distinct call once. */
export function groundsChecker(sources: ToolSources): (grounds: Grounds) => Promise<boolean> {
  const seen = new Map<string, Promise<string>>();
  return async ({ reads, suppressed }) => {
    for (const { dismissalId } of suppressed) {
      if (!(await sources.dismissals()).has(dismissalId)) return false;
    }
    for (const { name, input, saw } of reads) {
      const call = digest([name, input]);
      const sees = seen.get(call) ?? runTool(name, input, sources).then((output) => digest(output));
      seen.set(call, sees);
      if ((await sees) !== saw) return false;
    }
    return true;
  };
}
