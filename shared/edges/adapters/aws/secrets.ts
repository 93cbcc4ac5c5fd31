import { GetSecretValueCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { CLIENT_CONFIG } from './client-config.ts';

/** @param parse What it refuses is not remembered, so that a mended secret works at once. */
export type ReadSecret = <T>(secretId: string, parse: (text: string) => T) => Promise<T>;

/** How long a replaced secret may still be used. */
const REMEMBERED_MS = 5 * 60_000;

export function createSecretReader(): ReadSecret {
  const client = new SecretsManagerClient(CLIENT_CONFIG);
  const remembered = new Map<string, { text: string; until: number }>();
  return async (secretId, parse) => {
    const known = remembered.get(secretId);
    if (known && Date.now() < known.until) return parse(known.text);
    const { SecretString = '' } = await client.send(new GetSecretValueCommand({ SecretId: secretId }));
    const text = SecretString.trim();
    const value = parse(text);
    remembered.set(secretId, { text, until: Date.now() + REMEMBERED_MS });
    return value;
  };
}
