import { HostError, type HostSettings } from '../../hosts/host.ts';

/** CI systems pass an unset secret as an empty string. */
export function readSetting(settings: HostSettings, name: string): string | undefined {
  return settings[name]?.trim() || undefined;
}

export function readToken(settings: HostSettings, name: string): string | undefined {
  const token = readSetting(settings, name);
  // fetch would quote an invalid header, token and all, in its error.
  if (token && !/^[!-~]+$/.test(token)) {
    throw new HostError(`${name} holds spaces or other characters that no token has. Copy it again.`, 'setup');
  }
  return token;
}

/** @returns The address without a final slash. */
export function readAddress(settings: HostSettings, name: string, fallback: string): string {
  const text = readSetting(settings, name) ?? fallback;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new HostError(`${name} must be an HTTP(S) address without a credential, such as ${fallback}.`, 'setup');
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}
