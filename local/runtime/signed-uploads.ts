// The local counterpart of a presigned S3 address.
import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { Hono } from 'hono';
import type { BlobStore } from '../../shared/contracts/ports/ports.ts';
import { WinnowError } from '../../shared/core/base/errors.ts';

const VALID_MS = 15 * 60_000;

export interface SignedUploads {
  address(key: string, bytes: number): Promise<string>;
  routes: Hono;
}

export function signedUploads(blobs: BlobStore): SignedUploads {
  const secret = randomBytes(32);
  const sign = (key: string, bytes: string, expires: string): Buffer =>
    Buffer.from(
      createHmac('sha256', secret)
        .update(JSON.stringify([key, bytes, expires]))
        .digest('hex'),
    );

  const routes = new Hono().put('/signed-upload', async (c) => {
    const { key = '', bytes = '', expires = '', signature = '' } = c.req.query();
    const [given, expected] = [Buffer.from(signature), sign(key, bytes, expires)];
    if (given.length !== expected.length || !timingSafeEqual(given, expected) || Date.now() > Number(expires)) {
      throw new WinnowError('forbidden', 'This upload address is not valid, or has expired. Ask for a new one.');
    }
    const parts: Uint8Array[] = [];
    let size = 0;
    for await (const part of c.req.raw.body ?? []) {
      size += part.byteLength;
      if (size > Number(bytes)) break;
      parts.push(part);
    }
    if (size !== Number(bytes)) throw new WinnowError('invalid_request', `This address takes exactly ${bytes} bytes.`);
    await blobs.put(key, Buffer.concat(parts));
    return c.body(null, 200);
  });

  return {
    routes,
    async address(key, size) {
      const [bytes, expires] = [String(size), String(Date.now() + VALID_MS)];
      return `/signed-upload?${new URLSearchParams({ key, bytes, expires, signature: sign(key, bytes, expires).toString() })}`;
    },
  };
}
