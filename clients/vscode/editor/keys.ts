import * as vscode from 'vscode';
import { isLoopback } from '../../../shared/contracts/api/server-settings.ts';
import { isWellFormedKey } from '../../../shared/core/base/http.ts';
import { addressOf, bareAddress, type KeyKind } from '../connection/environment.ts';
import type { KeyStore } from '../connection/key-store.ts';
import { notify } from './messages.ts';
import { addressSettings } from './settings.ts';

const TITLES: Record<KeyKind, string> = { anthropic: 'Anthropic API key', server: 'Winnow server key' };

export async function setKey(keys: KeyStore, kind: KeyKind): Promise<void> {
  const known = addressOf(kind, addressSettings(), process.env);
  const address = known ?? (await askForServer());
  if (!address) return;
  const caution = address.startsWith('http:') && !isLoopback(address) ? ' That address is not encrypted.' : '';
  const key = await vscode.window.showInputBox({
    title: TITLES[kind],
    prompt: `Kept in the editor's secret storage, and sent only to ${address}.${caution}`,
    password: true,
    ignoreFocusOut: true,
    validateInput: (text) => (isWellFormedKey(text.trim()) ? null : 'Paste the key, with no spaces in it.'),
  });
  if (!key?.trim()) return;
  await keys.keep(kind, address, key.trim());
  if (!known) {
    await vscode.workspace.getConfiguration('winnow').update('serverUrl', address, vscode.ConfigurationTarget.Global);
  }
  notify('good', `The key for ${address} is saved.`, [{ title: 'Review Changes', command: 'winnow.review' }]);
}

async function askForServer(): Promise<string | undefined> {
  const text = await vscode.window.showInputBox({
    title: 'Winnow server',
    prompt: 'Reviews will run on this server. It is saved as winnow.serverUrl.',
    placeHolder: 'https://winnow.example.com',
    ignoreFocusOut: true,
    validateInput: (text) =>
      bareAddress('server', text) ? null : 'Give the bare address, with https:// and without /v1.',
  });
  return bareAddress('server', text);
}

export async function forgetKeys(keys: KeyStore): Promise<void> {
  await keys.forgetAll();
  const inherited = ['ANTHROPIC_API_KEY', 'WINNOW_TOKEN'].filter((name) => process.env[name]?.trim());
  const rest = inherited.length > 0 ? ` The editor's environment still has ${inherited.join(' and ')}.` : '';
  notify('good', `Winnow has forgotten its keys.${rest}`);
}
