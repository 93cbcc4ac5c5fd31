import { buffer } from 'node:stream/consumers';
import { getRemoteInfo2, type HttpClient } from 'isomorphic-git';
import { WinnowError } from '../../../core/base/errors.ts';
import type { Transport } from './transport.ts';

export interface Advertisement {
  capabilities: Set<string>;
  refs: Map<string, string>;
}

const OBJECT_ID = /^[0-9a-f]{40}$/i;

export async function readAdvertisement(transport: Transport): Promise<Advertisement> {
  // Read whole, because isomorphic-git takes a stream that fails for one that has ended.
  const bytes = await buffer(transport.advertisement());
  const http: HttpClient = {
    request: async ({ url }) => ({
      url,
      statusCode: 200,
      statusMessage: 'OK',
      headers: { 'content-type': 'application/x-git-upload-pack-advertisement' },
      body: only(bytes),
    }),
  };
  const info = await getRemoteInfo2({ http, url: transport.address, protocolVersion: 1 }).catch(() => undefined);
  if (!info?.refs) throw transport.failed("does not answer in git's smart HTTP protocol");
  if (String(info.capabilities['object-format']).startsWith('sha256')) {
    throw new WinnowError(
      'remote_failed',
      'A SHA-256 repository cannot be fetched. Submit the change from a checkout.',
    );
  }
  return {
    capabilities: new Set(Object.keys(info.capabilities).map((name) => name.trim())),
    refs: new Map(info.refs.map(({ ref, oid }) => [ref, oid])),
  };
}

/** The id of a commit or a tag. A branch wins over a tag of its name, so that pushing a tag cannot move the base. */
export function resolveRef({ refs }: Advertisement, name: string): string {
  if (OBJECT_ID.test(name) && refs.size > 0) return name.toLowerCase();
  const id = ['', 'refs/heads/', 'refs/tags/', 'refs/'].map((prefix) => refs.get(prefix + name)).find(Boolean);
  if (id && OBJECT_ID.test(id)) return id;
  throw new WinnowError(
    'unknown_ref',
    `The remote has no branch, tag or ref named ${JSON.stringify(name)}. Push it first, or give a commit id of all 40 digits.`,
  );
}

async function* only(bytes: Uint8Array): AsyncGenerator<Uint8Array> {
  yield bytes;
}
