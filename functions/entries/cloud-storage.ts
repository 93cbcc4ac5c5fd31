// Each SDK takes a tenth of a second to load, so it is loaded by the first call that needs it.

import type { Table, WorkflowStarter } from '../../shared/contracts/ports/ports.ts';
import { once } from '../../shared/core/base/once.ts';
import type { S3Blobs } from '../../shared/edges/adapters/aws/s3-blobs.ts';
import { requiredVariable } from './variables.ts';

export function cloudTable(): Table {
  const table = once(async () => {
    const { openDynamoTable } = await import('../../shared/edges/adapters/aws/dynamo-table.ts');
    return openDynamoTable(requiredVariable('WINNOW_TABLE'));
  });
  return {
    get: async (key) => (await table()).get(key),
    query: async (query) => (await table()).query(query),
    put: async (row, ifVersion) => (await table()).put(row, ifVersion),
    delete: async (keys) => (await table()).delete(keys),
  };
}

export function cloudBlobs(): S3Blobs {
  const blobs = once(async () => {
    const { openS3Blobs } = await import('../../shared/edges/adapters/aws/s3-blobs.ts');
    return openS3Blobs(requiredVariable('WINNOW_BUCKET'));
  });
  return {
    get: async (key) => (await blobs()).get(key),
    has: async (key) => (await blobs()).has(key),
    put: async (key, bytes) => (await blobs()).put(key, bytes),
    delete: async (keyOrFolder) => (await blobs()).delete(keyOrFolder),
    fingerprint: async (key) => (await blobs()).fingerprint(key),
    uploadAddress: async (key, bytes) => (await blobs()).uploadAddress(key, bytes),
  };
}

export function cloudStarter(): WorkflowStarter {
  const starter = once(async () => {
    const { createStepFunctionsStarter } = await import('../../shared/edges/adapters/aws/step-functions-starter.ts');
    return createStepFunctionsStarter(requiredVariable('WINNOW_STATE_MACHINE_ARN'));
  });
  return {
    start: async (name, input) => (await starter()).start(name, input),
    status: async (name) => (await starter()).status(name),
  };
}
