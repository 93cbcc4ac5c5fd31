// Decides where a review runs, and which key may go there.
import { readServerUrl } from '../../../shared/contracts/api/server-settings.ts';
import { WinnowError } from '../../../shared/core/base/errors.ts';

export type KeyKind = 'anthropic' | 'server';
export type Environment = Record<string, string | undefined>;
/** The user's own settings. Empty means unset. */
export type AddressSettings = Record<KeyKind, string>;
export type FindKey = (kind: KeyKind, address: string) => Promise<string | undefined>;

const ANTHROPIC = 'https://api.anthropic.com';

const NAMES = {
  anthropic: { setting: 'winnow.anthropicBaseUrl', address: 'ANTHROPIC_BASE_URL', key: 'ANTHROPIC_API_KEY' },
  server: { setting: 'winnow.serverUrl', address: 'WINNOW_URL', key: 'WINNOW_TOKEN' },
} as const;

/** One spelling for each address, so that a key is found again. Undefined if it is not a bare address. */
export function bareAddress(kind: KeyKind, text: string | undefined): string | undefined {
  const address = text?.trim() ?? '';
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) return undefined;
  const { username, password, search, hash, origin, pathname } = new URL(address);
  if (username || password || search || hash) return undefined;
  const bare = origin + pathname.replace(/\/+$/, '');
  return kind === 'server' && bare.endsWith('/v1') ? undefined : bare;
}

/** Undefined when no server is named. */
export function addressOf(kind: KeyKind, settings: AddressSettings, env: Environment): string | undefined {
  const names = NAMES[kind];
  const fromSetting = settings[kind].trim();
  if (!fromSetting && kind === 'server') return readServerUrl(env);
  const given = fromSetting || env[names.address]?.trim() || ANTHROPIC;
  const address = bareAddress(kind, given);
  if (address) return address;
  // The value is not quoted, since a key is easily pasted there.
  throw new WinnowError(
    'invalid_setting',
    `${fromSetting ? names.setting : names.address} must be a bare address that begins with https:// or http://.`,
  );
}

/** The command's environment. It holds one of the two keys at most, with the address that the key is for. */
export async function commandEnvironment(
  settings: AddressSettings,
  env: Environment,
  findKey: FindKey,
): Promise<Environment> {
  const server = addressOf('server', settings, env);
  const kind = server ? 'server' : 'anthropic';
  const address = server ?? addressOf('anthropic', settings, env) ?? ANTHROPIC;
  const names = NAMES[kind];
  const inheritedAddress = env[names.address]?.trim();
  const isForElsewhere = inheritedAddress && bareAddress(kind, inheritedAddress) !== address;
  const key = (await findKey(kind, address)) ?? (isForElsewhere ? undefined : env[names.key]?.trim() || undefined);
  if (server && !key) throw new WinnowError('no_server_key', `There is no key for the Winnow server at ${server}.`);

  // Windows ignores the case of a name, so another spelling would stand in for the variable.
  const replaced = new Set<string>(Object.values(NAMES).flatMap(({ address, key }) => [address, key]));
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !replaced.has(name.toUpperCase()))),
    ...(address !== ANTHROPIC || server ? { [names.address]: address } : {}),
    ...(key && { [names.key]: key }),
    ELECTRON_RUN_AS_NODE: '1',
  };
}
