import { HostError, type HostSettings } from '../../../contracts/ports/host.ts';
import { isWellFormedKey, plainHttpUrl } from '../../../core/base/http.ts';

/** CI systems pass an unset secret as an empty string. */
export function readSetting(settings: HostSettings, name: string): string | undefined {
  return settings[name]?.trim() || undefined;
}

export function readToken(settings: HostSettings, name: string): string | undefined {
  const token = readSetting(settings, name);
  if (token && !isWellFormedKey(token)) {
    throw new HostError(`${name} holds spaces or other characters that no token has. Copy it again.`, 'setup');
  }
  return token;
}

/** @returns The address without a final slash. */
export function readAddress(settings: HostSettings, name: string, fallback: string): string {
  const url = plainHttpUrl(readSetting(settings, name) ?? fallback);
  if (!url) {
    throw new HostError(`${name} must be an HTTP(S) address without a credential, such as ${fallback}.`, 'setup');
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}
