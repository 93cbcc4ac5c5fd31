import { WinnowError } from '../../../core/base/errors.ts';
import { isWellFormedKey } from '../../../core/base/http.ts';
import { TYPE_DEFAULTS } from '../../../core/review/review-types.ts';
import { lacksRetention, lacksWorkspace, MALFORMED_WORKSPACE, RETENTION_FIX, WORKSPACE_FIX } from './account-setup.ts';
import type { AnthropicOptions } from './anthropic-model.ts';
import { DEFAULT_BASE_URL, SDK_OPTIONS, withOwnHeaders } from './client-options.ts';
import { readRejection } from './faults.ts';

const TIMEOUT_MS = 10_000;
/** The default model that needs data retention. */
const RETAINING_MODEL = TYPE_DEFAULTS.security.model;

/**
 * Tries a key by listing models and counting tokens, which are free. The service's own words are left out, as they
 * may quote the key.
 * @returns Undefined if it is accepted, or else a doubt that does not stop every review.
 * @throws WinnowError `model_setup` if no review could use it.
 */
export async function checkApiKey(options: AnthropicOptions): Promise<string | undefined> {
  const { apiKey, workspaceId, baseUrl = DEFAULT_BASE_URL } = options;
  const { origin, username, password } = new URL(baseUrl);
  if (username || password) throw unusable('ANTHROPIC_BASE_URL must hold no user name or password. Mend or unset it.');
  if (!isWellFormedKey(apiKey)) {
    throw unusable('ANTHROPIC_API_KEY holds a character that no key has. Copy the key again.');
  }
  if (workspaceId && !isWellFormedKey(workspaceId)) throw unusable(MALFORMED_WORKSPACE);
  const { Anthropic } = await import('@anthropic-ai/sdk');
  const client = withOwnHeaders(
    new Anthropic({ ...SDK_OPTIONS, apiKey, baseURL: baseUrl, timeout: TIMEOUT_MS }),
    workspaceId,
  );

  const { status } = await probe(client.get('/v1/models', { query: { limit: 1 } }));
  if (status === undefined) throw unusable(`Could not reach ${origin}. Check the network, and ANTHROPIC_BASE_URL.`);
  if (status === 401) {
    throw unusable(
      `${origin} rejected ANTHROPIC_API_KEY. Set it to a working key from https://platform.claude.com/settings/keys.`,
    );
  }
  // A gateway may pass on messages and nothing else.
  if (status !== 200) {
    return `The key is set, but ${origin} would not list its models (HTTP ${status}). Try it with: winnow demo`;
  }
  const body = { model: RETAINING_MODEL, messages: [{ role: 'user', content: 'Hello' }] };
  const counting = await probe(client.post('/v1/messages/count_tokens', { body }));
  if (!counting.status || !lacksRetention(counting.status, counting.said)) return undefined;
  return `Security and architecture reviews use ${RETAINING_MODEL}, which needs data retention. ${RETENTION_FIX}`;
}

/** The status is undefined if nothing answered. Throws if the service asks for a workspace, as any call may. */
async function probe(call: { asResponse(): Promise<Response> }): Promise<{ status: number | undefined; said: string }> {
  const answer = await call.asResponse().then(({ status }) => ({ status, said: '' }), readRejection);
  if (answer && lacksWorkspace(answer.status, answer.said)) {
    throw unusable(`The model service needs a valid workspace for this key. ${WORKSPACE_FIX}`);
  }
  return answer ?? { status: undefined, said: '' };
}

function unusable(message: string): WinnowError {
  return new WinnowError('model_setup', message);
}
