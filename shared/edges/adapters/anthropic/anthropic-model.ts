import type { Model } from '../../../contracts/model/model.ts';
import { isWellFormedKey, plainHttpUrl } from '../../../core/base/http.ts';
import { DEFAULT_BASE_URL, ignoreCustomHeaders, SDK_OPTIONS } from './client-options.ts';
import { setupFault } from './faults.ts';
import { createMessagesModel, type MessagesClient } from './messages-model.ts';

export interface AnthropicOptions {
  apiKey: string;
  baseUrl: string | undefined;
  /** How to replace a rejected key, if it did not come from ANTHROPIC_API_KEY. */
  credentialFix?: string;
}

/** Claude through Anthropic's own API, or through a gateway that speaks it. */
export function createAnthropicModel(options: AnthropicOptions): Model {
  const apiKey = options.apiKey.trim();
  const baseUrl = options.baseUrl?.trim() || DEFAULT_BASE_URL;
  return createMessagesModel(() => createClient(apiKey, baseUrl), {
    secret: apiKey,
    credentialFix:
      options.credentialFix ?? 'Set ANTHROPIC_API_KEY to a working key from https://platform.claude.com/settings/keys.',
    billingFix: 'Add credit or mend the payment details at https://platform.claude.com/settings/billing.',
    addressFix: 'If ANTHROPIC_BASE_URL is set, it must be the address of a Messages API, without /v1.',
  });
}

async function createClient(apiKey: string, baseURL: string): Promise<MessagesClient> {
  if (!isWellFormedKey(apiKey)) {
    throw setupFault('ANTHROPIC_API_KEY is empty or holds a character that no key has. Copy the key again.');
  }
  if (!plainHttpUrl(baseURL)) {
    throw setupFault('ANTHROPIC_BASE_URL must be an http:// or https:// address with no password. Mend or unset it.');
  }
  // The SDK is slow to load, and most commands never call a model.
  const { Anthropic } = await import('@anthropic-ai/sdk');
  return ignoreCustomHeaders(new Anthropic({ ...SDK_OPTIONS, apiKey, baseURL }));
}
