import * as vscode from 'vscode';
import * as z from 'zod';
import { WinnowError } from '../../../shared/core/base/errors.ts';
import { REVIEW_TYPES } from '../../../shared/core/review/review-types.ts';
import type { AddressSettings } from '../connection/environment.ts';
import { allowedCap, type Mode, type ReviewRequest } from '../connection/review-request.ts';

/** The manifest's machine scope already keeps a workspace's value out. This does not rely on that. */
export function userSetting(name: 'serverUrl' | 'anthropicBaseUrl' | 'command'): string {
  return checked(name, z.string(), vscode.workspace.getConfiguration('winnow').inspect(name)?.globalValue ?? '').trim();
}

export function addressSettings(): AddressSettings {
  return { server: userSetting('serverUrl'), anthropic: userSetting('anthropicBaseUrl') };
}

export function reviewRequest(root: string, mode: Mode, scope: vscode.Uri): ReviewRequest {
  const settings = vscode.workspace.getConfiguration('winnow', scope);
  const cap = settings.inspect('maxCost');
  return {
    root,
    mode,
    type: checked('reviewType', z.enum(REVIEW_TYPES), settings.get('reviewType')),
    maxCost: allowedCap(cap?.globalValue, cap?.workspaceFolderValue ?? cap?.workspaceValue),
    base: checked('baseBranch', z.string(), settings.get('baseBranch')).trim(),
    suggestions: checked('includeSuggestions', z.boolean(), settings.get('includeSuggestions')),
  };
}

function checked<T>(name: string, schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new WinnowError('invalid_setting', `winnow.${name} is not valid. ${parsed.error.issues[0]?.message}.`);
}
