import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import * as vscode from 'vscode';
import { WinnowError } from '../../../shared/core/base/errors.ts';
import { commandEnvironment } from '../connection/environment.ts';
import { KeyStore } from '../connection/key-store.ts';
import { Reviews } from '../connection/reviews.ts';
import { commandRunner } from '../connection/run-command.ts';
import { addressSettings, userSetting } from './settings.ts';

export interface Connection {
  reviews: Reviews;
  /** Null when reviews run on this machine. */
  server: string | null;
}

export function requireTrust(): void {
  if (!vscode.workspace.isTrusted) throw new WinnowError('untrusted', 'Winnow runs nothing in an untrusted workspace.');
}

/** The only way to a process, so the only place that must check trust. */
export async function connect(context: vscode.ExtensionContext): Promise<Connection> {
  requireTrust();
  const keys = new KeyStore(context.secrets);
  const env = await commandEnvironment(addressSettings(), process.env, (kind, address) => keys.find(kind, address));
  return { reviews: new Reviews(commandRunner(findScript(context), env)), server: env.WINNOW_URL ?? null };
}

function findScript(context: vscode.ExtensionContext): string {
  const script = userSetting('command');
  if (!script) return context.asAbsolutePath('dist/winnow.js');
  if (isAbsolute(script) && existsSync(script)) return script;
  throw new WinnowError(
    'invalid_setting',
    `winnow.command must be the absolute path of a winnow.js, and ${script} is not.`,
  );
}
