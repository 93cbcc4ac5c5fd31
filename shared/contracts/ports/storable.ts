// The limits of DynamoDB, S3 and Step Functions. A laptop keeps to them too, so what fails there fails here.
import { WinnowError } from '../../core/base/errors.ts';
import { type Key, MAX_ROW_BYTES, type RowWrite } from './ports.ts';

const MAX_KEY_BYTES = { pk: 2048, sk: 1024 };
const SEGMENT = /^(?!\.\.?$)[\w.-]{1,200}$/;
/** It also makes a safe file name. */
const EXECUTION_NAME = /^[\w-]{1,80}$/;

export function isStorable(key: Key): boolean {
  return (['pk', 'sk'] as const).every((part) => key[part] && Buffer.byteLength(key[part]) <= MAX_KEY_BYTES[part]);
}

/** The row's data as JSON. @throws WinnowError if that is too large, or if a key of the row cannot be stored. */
export function checkedRowData(row: RowWrite): string {
  const data = JSON.stringify(row.data) ?? 'null';
  const bytes = Buffer.byteLength(data);
  if (bytes > MAX_ROW_BYTES) {
    const record = `${row.pk} ${row.sk}`;
    throw new WinnowError('too_large', `The record ${record} is ${bytes} bytes, and the limit is ${MAX_ROW_BYTES}.`);
  }
  if ([row, ...Object.values(row.indexes ?? {})].every((key) => !key || isStorable(key))) return data;
  const limits = `1 to ${MAX_KEY_BYTES.pk} bytes long, and its sort key 1 to ${MAX_KEY_BYTES.sk}`;
  throw new WinnowError('invalid_request', `A record's partition key must be ${limits}.`);
}

export function checkedBlobKey(key: string): string {
  if (key.split('/').every((segment) => SEGMENT.test(segment))) return key;
  const rule = 'use segments of letters, digits, ".", "_" and "-", joined by "/"';
  throw new WinnowError('invalid_request', `${JSON.stringify(key)} is not a blob key: ${rule}.`);
}

export function checkedExecutionName(name: string): string {
  if (EXECUTION_NAME.test(name)) return name;
  const rule = 'use 1 to 80 letters, digits, "_" and "-"';
  throw new WinnowError('invalid_request', `${JSON.stringify(name)} is not an execution name: ${rule}.`);
}
