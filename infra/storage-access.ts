// Turns a function's spec into policy statements. CDK's own grants would allow many more actions, on every key.
import type { Table } from 'aws-cdk-lib/aws-dynamodb';
import type { Role } from 'aws-cdk-lib/aws-iam';
import type { Bucket } from 'aws-cdk-lib/aws-s3';
import { allow } from './allow.ts';
import type { FunctionSpec } from './function-specs.ts';

const TABLE_ACTIONS = [
  ['get', 'dynamodb:GetItem'],
  ['put', 'dynamodb:PutItem'],
  ['query', 'dynamodb:Query'],
  ['delete', 'dynamodb:BatchWriteItem'],
] as const;

const OBJECT_ACTIONS = [
  ['read', 's3:GetObject'],
  ['write', 's3:PutObject'],
  ['delete', 's3:DeleteObject'],
] as const;

export function allowTable(role: Role, table: Table, spec: FunctionSpec): void {
  const allowKeys = (action: string, resource: string, keys: string[] | 'any'): void =>
    allow(role, {
      actions: [action],
      resources: [resource],
      conditions: keys === 'any' ? undefined : { 'ForAllValues:StringLike': { 'dynamodb:LeadingKeys': keys } },
    });
  for (const [operation, action] of TABLE_ACTIONS) {
    const keys = spec.table[operation];
    if (keys) allowKeys(action, table.tableArn, keys);
  }
  for (const [index, keys] of Object.entries(spec.indexes ?? {})) {
    allowKeys('dynamodb:Query', `${table.tableArn}/index/${index}`, keys);
  }
}

export function allowBucket(role: Role, bucket: Bucket, spec: FunctionSpec): void {
  if (!spec.bucket) return;
  // Without this a missing key is 403 rather than 404. A GetObject names no s3:prefix, so it takes no condition.
  allow(role, { actions: ['s3:ListBucket'], resources: [bucket.bucketArn] });
  for (const [operation, action] of OBJECT_ACTIONS) {
    const folders = spec.bucket[operation];
    if (!folders) continue;
    allow(role, {
      actions: [action],
      resources: folders.map((folder) => bucket.arnForObjects(`${folder}/*`)),
      wildcardReason: 'Objects are named at run time, inside a folder that this function needs.',
    });
  }
}
