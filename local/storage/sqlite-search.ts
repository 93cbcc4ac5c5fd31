// Filtered listings that take no longer as the table grows. The indexes read the rows' JSON, so stored data is
// unchanged and SQLite keeps them up to date even for a version that does not know them.
import { decodeCursor } from '../../shared/contracts/ports/cursor.ts';
import type { TableSearch } from '../../shared/contracts/ports/ports.ts';
import type { Statement } from './sqlite-query.ts';

const REPO = "data ->> '$.value.repo'";
const TYPE = "data ->> '$.value.type'";
const HAS_REPO = `recent_pk IS NOT NULL AND ${REPO} IS NOT NULL`;
const HAS_KIND = `recent_pk IS NOT NULL AND ${TYPE} IS NOT NULL`;

export const SEARCH_INDEXES = `
  CREATE INDEX IF NOT EXISTS search_repo ON records (recent_pk, ${REPO}, recent_sk) WHERE ${HAS_REPO};
  CREATE INDEX IF NOT EXISTS search_kind ON records (recent_pk, state_pk, ${TYPE}, recent_sk) WHERE ${HAS_KIND};
  CREATE INDEX IF NOT EXISTS search_repo_kind ON records (recent_pk, ${REPO}, state_pk, ${TYPE}, recent_sk)
    WHERE ${HAS_KIND};`;

// No UTF-8 text holds the byte FF, so this sorts just after everything that begins with the text.
const after = (text: string): string => `(${text} || x'FF')`;

/** The partition's repositories, as one JSON array. It steps from each to the next, over all their rows. */
export function selectRepos(pk: string, prefix: string): Statement {
  const first = (bound: string): string => `(SELECT ${REPO} FROM records INDEXED BY search_repo
    WHERE ${HAS_REPO} AND recent_pk = ?1 AND ${REPO} ${bound} AND ${REPO} < ${after('?2')} ORDER BY ${REPO} LIMIT 1)`;
  return {
    sql: `WITH RECURSIVE repos (name) AS (
        SELECT ${first('>= ?2')} UNION ALL SELECT ${first('> name')} FROM repos WHERE name IS NOT NULL
      ) SELECT json_group_array(name) AS names FROM repos WHERE name IS NOT NULL`,
    values: [pk, prefix],
  };
}

/** Each combination of the wanted values is one range of an index, which SQLite leaves once its rows are too old. */
export function selectMatches(search: TableSearch, repos: string[] | undefined, count: number): Statement {
  const { pk, kinds, cursor } = search;
  const wanted = [
    ...(repos ? [[REPO, repos] as const] : []),
    ...(kinds ? [['state_pk', kinds.states] as const, [TYPE, kinds.types] as const] : []),
  ];
  const index = ['search', repos && 'repo', kinds && 'kind'].filter(Boolean).join('_');
  const before = cursor === undefined ? [] : [decodeCursor(listingOf(search), cursor).sort];
  const conditions = [
    kinds ? HAS_KIND : HAS_REPO,
    'recent_pk = ?',
    ...wanted.map(([column]) => `${column} IN (SELECT value FROM json_each(?))`),
    ...before.map(() => 'recent_sk < ?'),
  ];
  return {
    sql: `SELECT pk, sk, version, data, recent_sk AS sort FROM records WHERE rowid IN (
        SELECT rowid FROM records INDEXED BY ${index} WHERE ${conditions.join(' AND ')} ORDER BY recent_sk DESC LIMIT ?
      ) ORDER BY sort DESC`,
    values: [pk, ...wanted.map(([, values]) => JSON.stringify(values)), ...before, count],
  };
}

/** What a cursor is tied to. */
export function listingOf({ pk, kinds, repos }: TableSearch): { pk: string } {
  return { pk: JSON.stringify([pk, kinds, repos?.prefix]) };
}
