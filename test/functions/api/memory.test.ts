import { openDynamoTable } from '../../../shared/edges/adapters/aws/dynamo-table.ts';
import { newPrinciple, principleId } from '../../../shared/pipeline/memory/conviction.ts';
import { MemoryStore } from '../../../shared/pipeline/memory/memory-store.ts';
import { startDynamo } from '../../shared/edges/adapters/aws/memory-dynamo.ts';
import { useDummyAccount } from '../../shared/edges/adapters/aws/support.ts';
import { openHarness, REPO } from '../../support/harness.ts';
import { patchAdding } from '../../support/patches.ts';

const OTHER = 'example.com/acme/other';
const THEN = '2026-01-01T00:00:00.000Z';
const SECRET = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
const principle = (text, fields = {}) => ({ kind: 'principle', text, ...fields });
const rule = (pattern, fields = {}) => ({ kind: 'rule', pattern, message: 'Use the logger', ...fields });
const exported = (...entries) => ({ version: 1, entries });

let dynamo;
beforeAll(async () => {
  useDummyAccount();
  dynamo = await startDynamo();
});
afterAll(() => dynamo.stop());

async function open(store = 'SQLite') {
  const table = store === 'DynamoDB' && openDynamoTable(await dynamo.createTable());
  const harness = await openHarness({ adapt: (services) => (table ? { ...services, table } : services) });
  const memory = new MemoryStore(harness.services.table, REPO);
  const seed = async (text, origin, conviction = 0.4) => {
    const entry = newPrinciple({ text, domain: 'api', conviction }, origin, THEN);
    await memory.put(entry);
    return entry;
  };
  return { ...harness, memory, seed };
}

describe.each(['SQLite', 'DynamoDB'])('on %s', (store) => {
  test('adding again updates what is stated and keeps what was learned', async () => {
    const { client, memory } = await open(store);
    const { id } = await client.remember(REPO, principle('Money is in cents', { domain: 'billing' }));
    await memory.count(id, 'dismissal', 'i1');
    const again = await client.remember(REPO, principle('money is in  cents.'));
    expect(again).toMatchObject({ id: principleId('Money is in cents'), domain: 'billing', conviction: 0.85 });
    await client.remember(REPO, principle('Money is in cents', { conviction: 0.7 }));
    await Promise.all([client.remember(REPO, rule('console')), client.remember(REPO, rule('console'))]);
    await client.remember(REPO, rule('console', { severity: 'high' }));

    expect(await client.memory(REPO)).toMatchObject([
      { id, origin: 'added', conviction: 0.7, shift: 0 },
      { glob: '**', severity: 'high' },
    ]);
    expect(await client.memory(OTHER)).toEqual([]);
  });

  test('a proposed principle is accepted, and any entry is removed', async () => {
    const { client, seed } = await open(store);
    const [proposed, ofSettings] = [await seed('Routes validate', 'proposed'), await seed('No globals', 'settings')];
    const accepted = await client.acceptPrinciple(REPO, proposed.id);
    expect(accepted).toEqual({ ...proposed, origin: 'added', conviction: 0.8 });
    expect(await client.acceptPrinciple(REPO, proposed.id)).toEqual(accepted);
    await expect(client.acceptPrinciple(REPO, ofSettings.id)).rejects.toMatchObject({ code: 'illegal_transition' });

    for (const entry of [accepted, ofSettings, await client.remember(REPO, rule('x'))]) {
      expect(await client.forget(REPO, entry.id)).toEqual(entry);
    }
    expect(await client.memory(REPO)).toEqual([]);
    await expect(client.forget(REPO, proposed.id)).rejects.toMatchObject({ code: 'not_found' });
    await expect(client.acceptPrinciple(REPO, proposed.id)).rejects.toMatchObject({ code: 'not_found' });
  });

  test('pages give each entry once, across kinds or within one', async () => {
    const { client, http } = await open(store);
    await client.importMemory(REPO, exported(principle('a'), principle('b'), rule('a'), rule('b'), rule('c')));
    const walk = async (query, cursor = '') => {
      const { body } = await http('GET', `/v1/memory?repo=${REPO}&limit=2${query}${cursor}`);
      expect(body.entries.length).toBeLessThanOrEqual(2);
      return [...body.entries, ...(body.cursor ? await walk(query, `&cursor=${body.cursor}`) : [])];
    };
    const all = await client.memory(REPO);
    expect([all.length, await walk(''), await walk('&kind=rule')]).toEqual([5, all, all.slice(2)]);
    for (const query of ['cursor=x', 'cursor=rule.x', 'kind=rule&cursor=principle.', 'kind=other']) {
      expect([query, (await http('GET', `/v1/memory?repo=${REPO}&${query}`)).status]).toEqual([query, 400]);
    }
  });

  test('an export gives another repository the same memory, and importing twice changes nothing', async () => {
    const { client, review, seed, memory } = await open(store);
    const { id, result } = await review(patchAdding({ 'a.ts': 'BUG' }));
    await client.changeIssue(id, result.issues[0].id, { status: 'dismissed', reason: 'Intended' });
    await seed('Routes validate', 'proposed');
    await memory.count((await client.remember(REPO, principle(`Never commit ${SECRET}`))).id, 'dismissal', 'i1');
    await client.remember(REPO, rule('password\\s*=\\s*"[^"]+"', { glob: 'src/**' }));

    const original = await client.exportMemory(REPO);
    expect(original.entries.map(({ kind }) => kind)).toEqual(['principle', 'principle', 'rule', 'dismissal']);
    expect(await client.importMemory(OTHER, original)).toEqual({ added: 4, updated: 0, unchanged: 0 });
    expect(await client.importMemory(OTHER, original)).toEqual({ added: 0, updated: 0, unchanged: 4 });
    expect(await client.exportMemory(OTHER)).toEqual(original);
  });

  test('a bad import is refused whole, naming the entry', async () => {
    const { client } = await open(store);
    for (const [bad, message] of [
      [rule('(?=x)'), /entries\.1: The pattern .* RE2/],
      [rule(SECRET), /entries\.1: The rule seems to hold a secret/],
      [principle('fine.'), /entries\.1: It is the same principle as entries\.0/],
      [principle('x', { conviction: 2 }), /entries\.1\.conviction/],
      [principle('x', { domian: 'api' }), /entries\.1: .*domian/],
      [principle('x'.repeat(2001)), /entries\.1\.text/],
      [{ kind: 'dismissal', id: 'a b' }, /entries\.1\.id/],
      [null, /entries\.1/],
    ]) {
      await expect(client.importMemory(REPO, exported(principle('Fine'), bad))).rejects.toThrow(message);
    }
    await expect(client.importMemory(REPO, { version: 2, entries: [] })).rejects.toThrow('Upgrade Winnow');
    expect(await client.memory(REPO)).toEqual([]);
  });
});

test('an import without ids or dates is repeatable, and replaces only the entries that it names', async () => {
  const { client } = await open();
  await client.importMemory(REPO, exported(principle('a'), principle('b'), rule('a')));
  const outcome = await client.importMemory(REPO, exported(principle('a'), rule('a', { severity: 'low' }), rule('b')));
  expect(outcome).toEqual({ added: 1, updated: 1, unchanged: 1 });
  expect(await client.memory(REPO)).toHaveLength(4);
});

test('secrets are masked wherever text comes in', async () => {
  const { client } = await open();
  const text = `It is ${SECRET}`;
  const place = { id: 'i1', reviewId: 'r1', path: 'a.ts', symbol: null, category: 'bug', severity: 'low' };
  const dismissal = { kind: 'dismissal', ...place, title: text, body: text, reason: text, by: null, principleId: null };
  await client.remember(REPO, principle(text, { domain: text }));
  await client.remember(REPO, rule('a', { message: text }));
  await client.importMemory(REPO, exported(principle(`${text} too`), rule('b', { message: text }), dismissal));
  const entries = await client.memory(REPO);
  expect([entries.length, JSON.stringify(entries).includes(SECRET)]).toEqual([5, false]);
});

test('a full memory refuses more of that kind, but can still be edited', async () => {
  const { client, seed } = await open();
  const full = Array.from({ length: 200 }, (_, index) => [principle(`p${index}`), rule(`r${index}`)]).flat();
  await expect(client.importMemory(REPO, exported(...full, rule('more')))).rejects.toThrow('200 watch rules');
  expect(await client.memory(REPO)).toEqual([]);

  await client.importMemory(REPO, exported(...full));
  await expect(client.remember(REPO, rule('more'))).rejects.toThrow('200 watch rules');
  await expect(client.remember(REPO, principle('more'))).rejects.toThrow('200 principles');
  await expect(client.acceptPrinciple(REPO, (await seed('more', 'proposed')).id)).rejects.toThrow('200 principles');
  expect(await client.remember(REPO, principle('p1', { conviction: 0.5 }))).toMatchObject({ conviction: 0.5 });
  expect(await client.memory(REPO)).toHaveLength(401);
});
