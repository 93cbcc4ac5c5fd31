import { WinnowError } from '../../../core/base/errors.ts';
import { isWellFormedKey } from '../../../core/base/http.ts';
import { DEFAULT_BASE_URL, ignoreCustomHeaders, SDK_OPTIONS } from './client-options.ts';

const TIMEOUT_MS = 10_000;

/**
 * Tries a key by listing models, which is free. The service's own words are left out, as they may quote the key.
 * @returns Undefined if it is accepted, or why that could not be told.
 * @throws WinnowError `model_setup` if no review could use it.
 */
export async function checkApiKey(options: {
  apiKey: string;
  baseUrl: string | undefined;
}): Promise<string | undefined> {
  const { apiKey, baseUrl = DEFAULT_BASE_URL } = options;
  const { origin, username, password } = new URL(baseUrl);
  if (username || password) throw unusable('ANTHROPIC_BASE_URL must hold no user name or password. Mend or unset it.');
  if (!isWellFormedKey(apiKey)) {
    throw unusable('ANTHROPIC_API_KEY holds a character that no key has. Copy the key again.');
  }
  const status = await statusOfListing(apiKey, baseUrl);
  if (status === 200) return undefined;
  if (status === undefined) throw unusable(`Could not reach ${origin}. Check the network, and ANTHROPIC_BASE_URL.`);
  if (status === 401) {
    throw unusable(
      `${origin} rejected ANTHROPIC_API_KEY. Set it to a working key from https://platform.claude.com/settings/keys.`,
    );
  }
  // A gateway may pass on messages and nothing else.
  return `The key is set, but ${origin} would not list its models (HTTP ${status}). Try it with: winnow demo`;
}

async function statusOfListing(apiKey: string, baseURL: string): Promise<number | undefined> {
  const { Anthropic } = await import('@anthropic-ai/sdk');
  const client = ignoreCustomHeaders(new Anthropic({ ...SDK_OPTIONS, apiKey, baseURL, timeout: TIMEOUT_MS }));
  // The bundle leaves out `client.models`.
  return client
    .get('/v1/models', { query: { limit: 1 } })
    .asResponse()
    .then(
      ({ status }) => status,
      (error: { status?: number }) => error.status,
    );
}

function unusable(message: string): WinnowError {
  return new WinnowError('model_setup', message);
}
