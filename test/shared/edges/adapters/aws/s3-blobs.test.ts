import { GetObjectCommand, HeadObjectCommand } from '@aws-sdk/client-s3';
import { openS3Blobs } from '../../../../../shared/edges/adapters/aws/s3-blobs.ts';
import { blobContract } from '../../../../support/contracts/blob-contract.ts';
import { mockS3 } from './memory-s3.ts';
import { awsError, useDummyAccount } from './support.ts';

useDummyAccount();
const blobs = openS3Blobs('bucket');
let s3: ReturnType<typeof mockS3>;
beforeEach(() => {
  s3 = mockS3();
});
afterEach(() => s3.mock.restore());

blobContract('S3', () => blobs);

test('a folder of more than one page is deleted whole', async () => {
  for (let at = 0; at < 2001; at++) s3.objects.set(`a/${at}`, Buffer.alloc(0));
  await blobs.delete('a/');
  expect(s3.objects.size).toBe(0);
});

test('a key that S3 failed to delete is tried again', async () => {
  await blobs.put('a/b', Buffer.alloc(1));
  s3.deleteFaults.set('a/b', ['InternalError']);
  await blobs.delete('a/');
  expect(s3.objects.size).toBe(0);
});

test.each([[['AccessDenied']], [Array(4).fill('SlowDown')]])('a key that meets %j fails the delete', async (codes) => {
  await blobs.put('a/b', Buffer.alloc(1));
  s3.deleteFaults.set('a/b', [...codes]);
  await expect(blobs.delete('a/')).rejects.toThrow(`a/b: ${codes[0]}`);
});

test('a refusal is not taken for a missing blob', async () => {
  s3.mock.on(GetObjectCommand).rejects(awsError('NoSuchBucket', 404));
  s3.mock.on(HeadObjectCommand).rejects(awsError('Forbidden', 403));
  await expect(blobs.get('a')).rejects.toThrow('NoSuchBucket');
  await expect(blobs.has('a')).rejects.toThrow('Forbidden');
});

test('an upload address binds the key and the size, and holds no checksum', async () => {
  const { pathname, searchParams } = new URL(await blobs.uploadAddress('uploads/r/1', 10));
  expect(pathname).toBe('/bucket/uploads/r/1');
  expect(searchParams.get('X-Amz-SignedHeaders')).toBe('content-length;host');
  expect(searchParams.get('X-Amz-Expires')).toBe('900');
  expect([...searchParams.keys()].join()).not.toMatch(/checksum/i);
});
