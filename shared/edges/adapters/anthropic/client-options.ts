import type { ClientOptions } from '@anthropic-ai/sdk';

export const DEFAULT_BASE_URL = 'https://api.anthropic.com';

/** For every provider's client. */
export const SDK_OPTIONS = {
  webhookKey: null,
  // A retry that the budget did not reserve could be billed past the cap.
  maxRetries: 0,
  // fetch would pass the key's header, and the code, on to another host.
  fetchOptions: { redirect: 'manual' },
  openTelemetry: false,
  logLevel: 'off',
} as const satisfies ClientOptions;

/** No option stops the SDK from reading ANTHROPIC_CUSTOM_HEADERS, which can even replace the key. */
export function ignoreCustomHeaders<Client>(client: Client): Client {
  (client as { _options: ClientOptions })._options.defaultHeaders = undefined;
  return client;
}
