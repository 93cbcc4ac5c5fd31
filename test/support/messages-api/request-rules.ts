import type { IncomingMessage } from 'node:http';
import { checkConversation } from './conversation-rules.ts';
import { isKnownModel } from './prices.ts';
import { demand, Rejection } from './rejection.ts';
import { checkSchemas } from './schema-rules.ts';

const API_VERSION = '2026-10-21';
const MAX_BODY_BYTES = 32_000_000;
const MAX_OUTPUT_TOKENS = 128_000;
const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'];
/** Sampling settings (temperature, top_p, top_k) are not among them. */
const FIELDS = new Set([
  'model',
  'max_tokens',
  'messages',
  'system',
  'stream',
  'tools',
  'tool_choice',
  'output_config',
  'cache_control',
  'thinking',
  'metadata',
  'stop_sequences',
  'service_tier',
]);

/** The request's body, or a Rejection if the real service would refuse it. */
export function acceptRequest(request: IncomingMessage, raw: Buffer, { apiKey, structuredOutput }) {
  if (request.method !== 'POST' || request.url?.split('?')[0] !== '/v1/messages') throw new Rejection(404, 'Not found');
  if (request.headers.authorization !== `Bearer ${apiKey}`) throw new Rejection(401, 'Invalid bearer token');
  demand(request.headers['anthropic-version'] === API_VERSION, 'anthropic-version: not a valid version');
  if (raw.length > MAX_BODY_BYTES) throw new Rejection(413, 'Request exceeds the maximum size');
  try {
    const body = JSON.parse(raw.toString(), refuseLoneSurrogates);
    demand(structuredOutput || !body.output_config, 'output_config: Extra inputs are not permitted');
    checkSettings(body);
    checkConversation(body);
    checkSchemas(body);
    return body;
  } catch (error) {
    throw error instanceof Rejection ? error : new Rejection(400, `The request body is not valid: ${error}`);
  }
}

function refuseLoneSurrogates(_key: string, value: unknown) {
  demand(typeof value !== 'string' || !/\p{Surrogate}/u.test(value), 'The request body has an invalid surrogate pair');
  return value;
}

function checkSettings(body) {
  for (const field of Object.keys(body)) demand(FIELDS.has(field), `${field}: Extra inputs are not permitted`);
  if (!isKnownModel(body.model)) throw new Rejection(404, `model: ${body.model}`);
  demand(
    Number.isInteger(body.max_tokens) && body.max_tokens >= 1 && body.max_tokens <= MAX_OUTPUT_TOKENS,
    `max_tokens: must be a whole number from 1 to ${MAX_OUTPUT_TOKENS}`,
  );
  demand(!(body.thinking && body.model.endsWith('-5-6')), 'thinking: cannot be set for this model');
  demand(EFFORTS.includes(body.output_config?.effort ?? 'medium'), 'output_config.effort: not a valid level');
  demand(['auto', 'none'].includes(body.tool_choice?.type ?? 'auto'), 'tool_choice: forced tool use is not supported');
  for (const tool of body.tools ?? []) {
    demand(/^[\w-]{1,128}$/.test(tool.name ?? ''), 'tools: a name is not valid');
    demand(tool.input_schema?.type === 'object', `tools.${tool.name}.input_schema: must be of type object`);
  }
}
