// Which values may be shown from a place that exists to hold secrets. Whatever is not listed here stays hidden.
import { hintsAtSecret, namesSetting, namesSwitch, secretNamed } from './names.ts';
import { isPointer } from './values.ts';

const MAX_CHARS = 300;
const SWITCH = /^(?:true|false|yes|no|on|off|0|1|enabled|disabled|none|null)$/i;
const NUMBER = /^[-v]?\d{1,6}(?:\.\d{1,6}){0,3}(?:[a-z]{1,3}|[KMG]i?B?|%)?$/;
const WORD = /^(?:[A-Z]?[a-z]{1,13}|[A-Z]{1,12}|[A-Za-z]{1,3}\d{1,3}|\d{1,4}[a-z]?)$/;
const VARIABLE = /\$\{[A-Za-z_]\w*\}|\$[A-Z_]+\b|\$?\{\{ ?[\w.]+ ?\}\}/g;
const WITH_DEFAULT = /^\$\{\w+:?[-=]([^{}]*)\}$/;
const ADDRESS = /^((?:jdbc:)?[a-z][a-z\d+]*:\/\/)?(\[[\da-f:]+\]|[a-z\d_.-]*)(:\d{1,5})?(\/[^?]*)?(?:\?(.*))?$/;

/** Plain switches, numbers, short words, addresses without credentials, and references. */
export function isHarmless(name: string, value: string): boolean {
  if (value.length > MAX_CHARS) return false;
  const fallback = WITH_DEFAULT.exec(value)?.[1];
  if (fallback !== undefined) return isHarmless(name, fallback);
  if (value.replace(VARIABLE, '') === '' || isPointer(value)) return true;
  if (SWITCH.test(value)) return !secretNamed(name) || namesSwitch(name);
  if (hintsAtSecret(name)) return false;
  if (/commit|revision|sha\d*$|digest|checksum/i.test(name) && /^(?:sha256:)?[\da-f]{7,64}$/.test(value)) return true;
  if (/^\d{1,12}$/.test(value) && namesSetting(name)) return true;
  if (/mail|from|sender|contact/i.test(name) && /^[a-z.+_-]+@[a-z.-]+\.[a-z]+$/.test(value)) return true;
  const filled = value
    .replace(VARIABLE, '0')
    .replace(/:\/\/(?:0|[a-z_]+):0@/, (login) => (value.includes(login) ? login : '://'));
  const items = filled.split(/, ?/);
  return items.every((item) => item === '*' || NUMBER.test(item) || isShortPhrase(item) || isAddress(item));
}

/** Three words may be a passphrase, but short parts as in `us-east-1` do not count. */
function isShortPhrase(value: string): boolean {
  const words = value.split(/[ _./-]/);
  if (words.length > 4 || words.filter((word) => word.length > 3).length > 2) return false;
  return words.every((word) => WORD.test(word)) && !/pass|secret|private/i.test(value) && /^\D/.test(value);
}

/** A webhook's address is itself the credential, so every part of a path must be a plain word. */
function isAddress(value: string): boolean {
  const [whole, scheme, host = '', port, path = '', query] = ADDRESS.exec(value) ?? [];
  if (!whole || host.split(/[.-]/).some((label) => label.length > 15)) return false;
  const isHost = scheme || port || /\.[a-z]{2,12}$/.test(host) || (path !== '' && /^\.{0,2}$/.test(host));
  if (!isHost || !path.split(/[/_.-]/).every((word) => word === '' || WORD.test(word))) return false;
  return (query?.split('&') ?? []).every((pair) => {
    const [, name, setting] = /^(\w+)=([\w.-]+)$/.exec(pair) ?? [];
    return name !== undefined && setting !== undefined && isHarmless(name, setting);
  });
}
