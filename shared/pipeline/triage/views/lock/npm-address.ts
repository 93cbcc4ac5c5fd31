// What the address of a tarball says, for npm, pnpm and Yarn alike.
import type { Entry } from './entry.ts';

const DEFAULT = /^https:\/\/registry\.(?:npmjs\.(?:org|com)|yarnpkg\.com)$/;
const TARBALL = /\/((?:@[^/]+\/)?[^/]+)\/(?:-|download)\/(?:@[^/]+\/)?([^/]+)\.tgz$/;

/** Splits `name@range`, where the name may have a scope. */
export function splitSpecifier(specifier: string): [name: string, range: string] {
  const at = specifier.indexOf('@', 1);
  return at < 0 ? [specifier, ''] : [specifier.slice(0, at), specifier.slice(at + 1)];
}

/** The package that a range such as `npm:other@^1` asks for. */
export function aliasIn(range: string): string | undefined {
  const [name, inner] = splitSpecifier(range.slice('npm:'.length));
  return range.startsWith('npm:') && (inner || /^(?:@|(?!v\d|latest$|next$|x$)[a-z])/i.test(name)) ? name : undefined;
}

export function fromAddress(
  address: string | undefined,
  name: string,
  version: string,
): Pick<Entry, 'source' | 'addresses' | 'mismatch'> {
  if (!address) return { source: '', addresses: [] };
  const addresses = [address];
  // As a client would read it, with `..` and escapes resolved.
  const url = /^https?:/i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
  const path = decodeURIComponent(url?.pathname ?? '');
  const match = TARBALL.exec(path);
  if (!url || !match) return { source: address, addresses };
  const [, named = '', file = ''] = match;
  const registry = url.origin + path.slice(0, match.index);
  const source = DEFAULT.test(registry) ? '' : registry;
  const plain = (text: string): string => text.replace(/\+.*/, '').toLowerCase();
  const stem = `${name.split('/').at(-1)}-`;
  const isSameName = plain(named) === plain(name);
  if (isSameName && plain(file) === plain(stem + version.replace(/^v/, ''))) return { source, addresses };
  // A mirror may name its files as it likes.
  const isCertain = !isSameName || source === '' || /^\d+\.\d+\.\d+$/.test(file.replace(stem, ''));
  return { source, addresses, mismatch: { named: `${named} (${file}.tgz)`, address, isCertain } };
}
