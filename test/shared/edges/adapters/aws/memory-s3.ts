import { createHash } from 'node:crypto';
import {
  DeleteObjectCommand,
  DeleteObjectsCommand,
  GetObjectCommand,
  HeadObjectCommand,
  ListObjectsV2Command,
  PutObjectCommand,
  S3Client,
} from '@aws-sdk/client-s3';
import { mockClient } from 'aws-sdk-client-mock';
import { awsError } from './support.ts';

const PAGE_KEYS = 1000;

/** Stands in for every S3Client. `deleteFaults` holds, by key, the error codes that its next batch deletes meet. */
export function mockS3() {
  const mock = mockClient(S3Client);
  const objects = new Map();
  const deleteFaults = new Map();
  const stored = (key, missing) => {
    if (!objects.has(key)) throw awsError(missing, 404);
    return objects.get(key);
  };

  mock.on(PutObjectCommand).callsFake(({ Key, Body }) => {
    objects.set(Key, Buffer.from(Body));
    return {};
  });
  mock.on(GetObjectCommand).callsFake(async ({ Key }) => {
    const bytes = stored(Key, 'NoSuchKey');
    return { Body: { transformToByteArray: async () => bytes } };
  });
  mock.on(HeadObjectCommand).callsFake(async ({ Key }) => ({
    ETag: createHash('md5').update(stored(Key, 'NotFound')).digest('hex'),
  }));
  mock.on(DeleteObjectCommand).callsFake(({ Key }) => {
    objects.delete(Key);
    return {};
  });
  mock.on(ListObjectsV2Command).callsFake(({ Prefix, ContinuationToken = '' }) => {
    const keys = [...objects.keys()].filter((key) => key.startsWith(Prefix) && key > ContinuationToken).sort();
    const page = keys.slice(0, PAGE_KEYS);
    return {
      ...(page.length > 0 && { Contents: page.map((Key) => ({ Key })) }),
      ...(keys.length > PAGE_KEYS && { IsTruncated: true, NextContinuationToken: page.at(-1) }),
    };
  });
  mock.on(DeleteObjectsCommand).callsFake(async ({ Delete: { Objects } }) => {
    if (Objects.length === 0 || Objects.length > PAGE_KEYS) throw awsError('MalformedXML');
    const Errors = [];
    for (const { Key } of Objects) {
      const Code = deleteFaults.get(Key)?.shift();
      if (Code) Errors.push({ Key, Code });
      else objects.delete(Key);
    }
    return Errors.length > 0 ? { Errors } : {};
  });
  return { mock, objects, deleteFaults };
}
