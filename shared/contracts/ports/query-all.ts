import type { Row, Table, TableQuery } from './ports.ts';

export async function queryAll(table: Table, query: Omit<TableQuery, 'cursor' | 'limit'>): Promise<Row[]> {
  const rows: Row[] = [];
  let cursor: string | undefined;
  do {
    const page = await table.query({ ...query, limit: 500, cursor });
    rows.push(...page.rows);
    cursor = page.cursor;
  } while (cursor);
  return rows;
}
