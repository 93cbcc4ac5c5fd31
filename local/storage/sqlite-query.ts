import { decodeCursor } from '../../shared/contracts/ports/cursor.ts';
import type { TableQuery } from '../../shared/contracts/ports/ports.ts';

export interface Statement {
  sql: string;
  values: (string | number)[];
}

export function selectRows(query: TableQuery, count: number): Statement {
  const { index, pk, prefix = '', descending, cursor } = query;
  const [partition, sort] = index ? [`${index}_pk`, `${index}_sk`] : ['pk', 'sk'];
  const order = index ? [sort, 'pk', 'sk'] : [sort];
  const lower = { sql: `${sort} >= ?`, values: [prefix] };
  // No UTF-8 text holds the byte FF, so this sorts just after everything that has the prefix.
  const upper = { sql: `${sort} < (? || x'FF')`, values: [prefix] };
  if (cursor !== undefined) {
    const last = decodeCursor(query, cursor);
    Object.assign(descending ? upper : lower, {
      sql: `(${order.join(', ')}) ${descending ? '<' : '>'} (${order.map(() => '?').join(', ')})`,
      values: index ? [last.sort, last.pk, last.sk] : [last.sort],
    });
  }
  return {
    sql: `SELECT pk, sk, version, data, ${sort} AS sort FROM records
      WHERE ${partition} = ? AND ${lower.sql} AND ${upper.sql}
      ORDER BY ${order.map((column) => (descending ? `${column} DESC` : column)).join(', ')} LIMIT ?`,
    values: [pk, ...lower.values, ...upper.values, count],
  };
}
