import * as z from 'zod';
import { WinnowError } from '../../core/base/errors.ts';
import { digest } from '../../core/base/hash.ts';
import { parseJson } from '../../core/base/json.ts';
import type { Key, TableQuery } from './ports.ts';

/** A row's place in a listing. Index keys may repeat, so the row's own key breaks ties. */
export interface Position extends Key {
  sort: string;
}

const Fields = z.tuple([z.string(), z.string(), z.string(), z.string()]);

export function encodeCursor(query: TableQuery, { sort, pk, sk }: Position): string {
  return Buffer.from(JSON.stringify([fingerprint(query), sort, pk, sk])).toString('base64url');
}

export function decodeCursor(query: TableQuery, cursor: string): Position {
  const fields = Fields.safeParse(parseJson(Buffer.from(cursor, 'base64url').toString())).data;
  if (fields?.[0] !== fingerprint(query) || !fields[1].startsWith(query.prefix ?? '')) throw foreignCursor();
  const [, sort, pk, sk] = fields;
  return { sort, pk, sk };
}

export function foreignCursor(): WinnowError {
  return new WinnowError('invalid_request', 'The cursor does not belong to this listing. Start again without it.');
}

function fingerprint({ index, pk, prefix = '', descending = false }: TableQuery): string {
  return digest([index, pk, prefix, descending], 8);
}
