import type { MemoryPage, MemoryQuery } from '../../shared/contracts/api/memory-requests.ts';
import type { Table } from '../../shared/contracts/ports/ports.ts';
import { decodeStored } from '../../shared/contracts/ports/stored-row.ts';
import { WinnowError } from '../../shared/core/base/errors.ts';
import { MEMORY_KINDS, MemoryEntry } from '../../shared/core/review/memory-entry.ts';
import { MemoryStore } from '../../shared/pipeline/memory/memory-store.ts';

/** Goes through the kinds in turn. A cursor is the kind to go on with, a dot, and the table's cursor within it. */
export async function memoryPage(table: Table, { repo, kind: only, limit, cursor }: MemoryQuery): Promise<MemoryPage> {
  const kinds = only ? [only] : MEMORY_KINDS;
  const first = cursor === undefined ? 0 : kinds.findIndex((kind) => cursor.startsWith(`${kind}.`));
  if (first < 0) throw new WinnowError('invalid_request', 'The cursor must come from an earlier page of this list.');

  const memory = new MemoryStore(table, repo);
  const entries: MemoryEntry[] = [];
  let within = cursor?.slice(cursor.indexOf('.') + 1) || undefined;
  for (const kind of kinds.slice(first)) {
    if (entries.length === limit) return { entries, cursor: `${kind}.` };
    const { pk, sk: prefix } = memory.entry(kind, '').key;
    const page = await table.query({ pk, prefix, limit: limit - entries.length, cursor: within });
    entries.push(...page.rows.map(({ data }) => decodeStored(MemoryEntry, data)));
    if (page.cursor) return { entries, cursor: `${kind}.${page.cursor}` };
    within = undefined;
  }
  return { entries, cursor: null };
}
