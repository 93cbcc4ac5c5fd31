import { spawn } from 'node:child_process';
import { homedir } from 'node:os';
import * as z from 'zod';
import { ErrorCode } from '../../../shared/core/base/error-codes.ts';
import { describeInvalid, WinnowError } from '../../../shared/core/base/errors.ts';
import { parseJson } from '../../../shared/core/base/json.ts';
import { clip } from '../../../shared/core/base/text.ts';
import type { Environment } from './environment.ts';

/** Runs `winnow ARGS --format json`, and returns what it printed. */
export type RunCommand = <T>(schema: z.ZodType<T>, args: string[]) => Promise<T>;

const LONGEST_MESSAGE = 1000;
const Failure = z.object({ error: z.object({ code: ErrorCode, message: z.string() }) });

/** Uses the editor's own Node and no shell, from a folder that the workspace does not control. */
export function commandRunner(script: string, env: Environment): RunCommand {
  return async (schema, args) => {
    const { stdout, stderr, ending } = await capture([script, ...args, '--format=json'], {
      ...env,
      WINNOW_ERRORS: 'json',
    });
    // The exit status gives the verdict, so only the lack of a document means that the command failed.
    if (stdout.trim() === '') throw failureOf(stderr, ending);
    const parsed = schema.safeParse(parseJson(stdout));
    if (parsed.success) return parsed.data;
    throw new WinnowError(
      'bad_output',
      `${script} gave an answer that this extension cannot read (${describeInvalid(parsed.error)}). ` +
        'If winnow.command is set, it must name the same version as the extension.',
    );
  };
}

/** A crash has no code. */
function failureOf(stderr: string, ending: string): WinnowError {
  const error = Failure.safeParse(parseJson(stderr.trim().split('\n').at(-1) ?? '')).data?.error;
  const message = error?.message ?? `The winnow command ended with ${ending}. ${stderr}`;
  return new WinnowError(error?.code ?? 'command_failed', clip(message.trim(), LONGEST_MESSAGE));
}

function capture(args: string[], env: Environment): Promise<{ stdout: string; stderr: string; ending: string }> {
  return new Promise((resolve, reject) => {
    const child = spawn(process.execPath, args, {
      cwd: homedir(),
      env,
      stdio: ['ignore', 'pipe', 'pipe'],
      windowsHide: true,
    });
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (text: string) => {
        output[stream] += text;
      });
    }
    child.on('error', ({ message }) => reject(new WinnowError('command_failed', `Could not run winnow: ${message}`)));
    child.on('close', (status, signal) => resolve({ ...output, ending: signal ?? `status ${status}` }));
  });
}
