// The local counterpart of a presigned S3 address.

import { createHmac, randomBytes } from 'node:crypto';
import { Hono } from 'hono';
import type { BlobStore } from '../../shared/contracts/ports/ports.ts';
import { WinnowError } from '../../shared/core/base/errors.ts';
import { isSameSecret } from '../../shared/core/base/hash.ts';
import { readAtMost } from '../../shared/core/base/read-at-most.ts';

const VALID_MS = 15 * 60_000;

export interface SignedUploads {
  address(key: string, bytes: number): Promise<string>;
  routes: Hono;
}

export function signedUploads(blobs: BlobStore): SignedUploads {
  const secret = randomBytes(32);
  const sign = (...fields: string[]): string =>
    createHmac('sha256', secret).update(JSON.stringify(fields)).digest('hex');

  const routes = new Hono().put('/signed-upload', async (c) => {
    const { key = '', bytes = '', expires = '', signature = '' } = c.req.query();
    if (!isSameSecret(signature, sign(key, bytes, expires)) || Date.now() > Number(expires)) {
      throw new WinnowError('forbidden', 'This upload address is not valid, or has expired. Ask for a new one.');
    }
    const content = await readAtMost(c.req.raw.body, Number(bytes));
    if (content?.length !== Number(bytes)) {
      throw new WinnowError('invalid_request', `This address takes exactly ${bytes} bytes.`);
    }
    await blobs.put(key, content);
    return c.body(null, 200);
  });

  return {
    routes,
    async address(key, size) {
      const [bytes, expires] = [String(size), String(Date.now() + VALID_MS)];
      return `/signed-upload?${new URLSearchParams({ key, bytes, expires, signature: sign(key, bytes, expires) })}`;
    },
  };
}
