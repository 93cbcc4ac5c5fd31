import { INDEX_NAMES, MAX_ROW_BYTES, type Table } from '../../../shared/contracts/ports/ports.ts';

/** What every Table must do. `open` gives an empty one. */
export function tableContract(name, open) {
  describe(`${name} as a table`, () => {
    const key = { pk: 'p', sk: 's' };
    let table: Table & { close?(): void };
    beforeEach(async () => {
      table = await open();
    });
    afterEach(() => table.close?.());

    const fill = async (sortKeys, pk = 'p') => {
      for (const sk of sortKeys) await table.put({ pk, sk, data: sk }, 0);
    };
    const list = async (query) => {
      const found = [];
      let cursor: string | undefined;
      do {
        const page = await table.query({ ...query, cursor });
        expect(page.rows.length).toBeLessThanOrEqual(query.limit ?? Infinity);
        expect(page.cursor ?? 'none').toMatch(/^[\w.~-]+$/);
        found.push(...page.rows.map((row) => row.sk));
        cursor = page.cursor;
      } while (cursor);
      return found;
    };

    test.each([[null], [''], [0], [false], [{ text: 'é\u0000😀\ud800', list: [1.5, 1e300, null, {}] }]])(
      'gives back the JSON value %j',
      async (data) => {
        await table.put({ ...key, data }, 0);
        expect(await table.get(key)).toEqual({ ...key, version: 1, data });
        expect((await table.query({ pk: 'p' })).rows).toEqual([{ ...key, version: 1, data }]);
      },
    );

    test('writes only over the version named', async () => {
      expect(await table.put({ ...key, data: 'early' }, 1)).toBe(false);
      expect(await table.get(key)).toBeUndefined();
      expect(await table.put({ ...key, data: 'first' }, 0)).toBe(true);
      expect(await table.put({ ...key, data: 'again' }, 0)).toBe(false);
      expect(await table.put({ ...key, data: 'second' }, 1)).toBe(true);
      expect(await table.put({ ...key, data: 'stale' }, 1)).toBe(false);
      expect(await table.get(key)).toEqual({ ...key, version: 2, data: 'second' });
    });

    test('lets one of several racing writers win', async () => {
      const won = await Promise.all([0, 1, 2, 3].map((data) => table.put({ ...key, data }, 0)));
      expect(won.filter(Boolean)).toHaveLength(1);
      expect((await table.get(key)).data).toBe(won.indexOf(true));
    });

    test('stores a row of the largest size, and refuses one byte more', async () => {
      const data = 'é'.repeat(MAX_ROW_BYTES / 2 - 1);
      expect(await table.put({ ...key, data }, 0)).toBe(true);
      await expect(table.put({ ...key, data: `${data}x` }, 1)).rejects.toMatchObject({ code: 'too_large' });
      expect((await table.get(key)).data).toBe(data);
    });

    test('refuses empty and overlong keys', async () => {
      await expect(table.put({ pk: 'p', sk: '', data: 1 }, 0)).rejects.toThrow();
      await expect(table.put({ pk: 'p', sk: 'x'.repeat(1025), data: 1 }, 0)).rejects.toThrow();
    });

    test('orders sort keys by their UTF-8 bytes', async () => {
      const ordered = ['10', '9', 'Z', 'a', 'é', '\uff5e', '😀'];
      await fill(ordered.toReversed());
      expect(await list({ pk: 'p' })).toEqual(ordered);
      expect(await list({ pk: 'p', descending: true })).toEqual(ordered.toReversed());
    });

    test.each([1, 2, 4, 10])('pages through a literal prefix of one partition, %i at a time', async (limit) => {
      const matching = ['a_', 'a_1', 'a_2', 'a_\u{10ffff}z'];
      await fill(['A_1', 'a', 'a`', 'ab1', ...matching]);
      await fill(['a_3'], 'other');
      expect(await list({ pk: 'p', prefix: 'a_', limit })).toEqual(matching);
      expect(await list({ pk: 'p', prefix: 'a_', limit, descending: true })).toEqual(matching.toReversed());
    });

    test('continues a listing after the last row seen is deleted', async () => {
      await fill(['a', 'b', 'c']);
      const { rows, cursor } = await table.query({ pk: 'p', limit: 2 });
      await table.delete(rows);
      expect((await table.query({ pk: 'p', cursor })).rows).toMatchObject([{ sk: 'c' }]);
    });

    test('refuses a cursor that the query did not give', async () => {
      await fill(['a', 'b']);
      const { cursor } = await table.query({ pk: 'p', limit: 1 });
      const strangers = [
        { cursor: 'nonsense' },
        { cursor: 'e30' },
        { pk: 'other' },
        { prefix: 'b' },
        { index: 'repo' },
      ];
      for (const change of strangers) {
        await expect(table.query({ pk: 'p', cursor, ...change })).rejects.toMatchObject({ code: 'invalid_request' });
      }
    });

    test.each(INDEX_NAMES)('keeps the %s index in step with writes', async (index) => {
      const put = (sk, indexKey, version) =>
        table.put({ pk: `row-${sk}`, sk, data: 1, indexes: indexKey && { [index]: indexKey } }, version);
      await put('a', { pk: 'open', sk: 'y' }, 0);
      await put('b', { pk: 'open', sk: 'x' }, 0);
      await put('c', { pk: 'open', sk: 'z' }, 0);
      expect(await list({ index, pk: 'open' })).toEqual(['b', 'a', 'c']);
      expect(await list({ index, pk: 'open', prefix: 'y' })).toEqual(['a']);
      expect(await list({ index: INDEX_NAMES.find((other) => other !== index), pk: 'open' })).toEqual([]);

      await put('a', { pk: 'closed', sk: 'y' }, 1);
      await put('b', undefined, 1);
      await table.delete([{ pk: 'row-c', sk: 'c' }]);
      expect(await list({ index, pk: 'open' })).toEqual([]);
      expect((await table.query({ index, pk: 'closed' })).rows).toEqual([
        { pk: 'row-a', sk: 'a', version: 2, data: 1 },
      ]);
    });

    test.each([false, true])('pages through equal index keys (descending: %s)', async (descending) => {
      for (const sk of ['a', 'b', 'c']) {
        await table.put({ pk: 'p', sk, data: 1, indexes: { recent: { pk: 'all', sk: 'same' } } }, 0);
      }
      expect((await list({ index: 'recent', pk: 'all', limit: 1, descending })).sort()).toEqual(['a', 'b', 'c']);
    });

    test('deletes many rows at once, ignoring missing and repeated keys', async () => {
      const doomed = Array.from({ length: 60 }, (_, at) => `row${at}`);
      await fill([...doomed, 'kept']);
      await table.delete([]);
      await table.delete([...doomed, 'row0', 'missing'].map((sk) => ({ pk: 'p', sk })));
      expect(await list({ pk: 'p' })).toEqual(['kept']);
      expect(await table.put({ pk: 'p', sk: 'row0', data: 1 }, 0)).toBe(true);
    });

    test('reads a row that has yet to expire', async () => {
      await table.put({ ...key, data: 1, expiresAt: Date.now() + 3_600_000 }, 0);
      expect(await table.get(key)).toEqual({ ...key, version: 1, data: 1 });
    });
  });
}
