import { setTimeout as delay } from 'node:timers/promises';
import {
  DeleteObjectCommand,
  DeleteObjectsCommand,
  GetObjectCommand,
  HeadObjectCommand,
  type ObjectIdentifier,
  PutObjectCommand,
  paginateListObjectsV2,
  S3Client,
} from '@aws-sdk/client-s3';
import { getSignedUrl } from '@aws-sdk/s3-request-presigner';
import type { BlobStore } from '../../../contracts/ports/ports.ts';
import { checkedBlobKey } from '../../../contracts/ports/storable.ts';
import { errorName } from '../../../core/base/errors.ts';
import { CLIENT_CONFIG } from './client-config.ts';

export interface S3Blobs extends BlobStore {
  /** Changes whenever the blob's bytes do. Undefined if there is no such blob. */
  fingerprint(key: string): Promise<string | undefined>;
  /** An address that takes a PUT of exactly that many bytes. */
  uploadAddress(key: string, bytes: number): Promise<string>;
}

const UPLOAD_VALID_SECONDS = 15 * 60;
const PASSING_FAULTS = new Set(['InternalError', 'ServiceUnavailable', 'SlowDown']);
const DELETE_ATTEMPTS = 4;
const FIRST_PAUSE_MS = 50;

/** The role needs s3:ListBucket even to read, or S3 answers 403 for a missing key. */
export function openS3Blobs(bucket: string): S3Blobs {
  // By default a presigned address holds the checksum of an empty body, which no upload matches.
  const client = new S3Client({ ...CLIENT_CONFIG, requestChecksumCalculation: 'WHEN_REQUIRED' });
  const objectAt = (key: string): { Bucket: string; Key: string } => ({ Bucket: bucket, Key: checkedBlobKey(key) });

  async function fingerprint(key: string): Promise<string | undefined> {
    const found = await unlessMissing(client.send(new HeadObjectCommand(objectAt(key))), 'NotFound');
    return found && (found.ETag ?? '');
  }

  /** S3 answers 200 even when it could not delete some of the keys. */
  async function deleteObjects(objects: ObjectIdentifier[], attempt = 1): Promise<void> {
    const { Errors = [] } = await client.send(
      new DeleteObjectsCommand({ Bucket: bucket, Delete: { Objects: objects, Quiet: true } }),
    );
    if (Errors.length === 0) return;
    const lasting = Errors.find(({ Code = '' }) => attempt === DELETE_ATTEMPTS || !PASSING_FAULTS.has(Code));
    if (lasting) throw new Error(`S3 left ${Errors.length} blobs undeleted, such as ${lasting.Key}: ${lasting.Code}.`);
    await delay(Math.random() * FIRST_PAUSE_MS * 2 ** attempt);
    const left = Errors.map(({ Key }) => ({ Key }));
    return deleteObjects(left, attempt + 1);
  }

  async function deleteFolder(folder: string): Promise<void> {
    const listing = { Bucket: bucket, Prefix: `${checkedBlobKey(folder)}/` };
    // A page holds at most 1,000 keys, which is also the most that one request can delete.
    for await (const { Contents = [] } of paginateListObjectsV2({ client }, listing)) {
      if (Contents.length > 0) await deleteObjects(Contents.map(({ Key }) => ({ Key })));
    }
  }

  return {
    fingerprint,

    async get(key) {
      const found = await unlessMissing(client.send(new GetObjectCommand(objectAt(key))), 'NoSuchKey');
      return found?.Body?.transformToByteArray();
    },

    has: async (key) => (await fingerprint(key)) !== undefined,

    async put(key, bytes) {
      await client.send(new PutObjectCommand({ ...objectAt(key), Body: bytes, ChecksumAlgorithm: 'CRC32' }));
    },

    async delete(keyOrFolder) {
      if (keyOrFolder.endsWith('/')) await deleteFolder(keyOrFolder.slice(0, -1));
      else await client.send(new DeleteObjectCommand(objectAt(keyOrFolder)));
    },

    uploadAddress: async (key, bytes) =>
      getSignedUrl(client, new PutObjectCommand({ ...objectAt(key), ContentLength: bytes }), {
        expiresIn: UPLOAD_VALID_SECONDS,
        signableHeaders: new Set(['content-length']),
      }),
  };
}

async function unlessMissing<T>(reply: Promise<T>, missing: string): Promise<T | undefined> {
  try {
    return await reply;
  } catch (error) {
    if (errorName(error) === missing) return undefined;
    throw error;
  }
}
