import { expect, test } from '@jest/globals';
import { newPrinciple } from '../../../../shared/pipeline/memory/conviction.ts';
import { isInDomain } from '../../../../shared/pipeline/memory/domains.ts';
import { MemoryStore } from '../../../../shared/pipeline/memory/memory-store.ts';
import { APART, openHarness, REPO } from '../../../support/harness.ts';
import { patchAdding } from '../../../support/patches.ts';
import { createBranch } from '../../../support/repository.ts';
import { ANSWERS, scripted } from '../../../support/scripted-model.ts';

const MONEY = 'Money is held in integer cents';
const breaking = (breaks) => scripted({ confirm: (call) => ANSWERS.confirm(call, { breaks }) });

async function setUp(options) {
  const harness = await openHarness(options);
  const memory = new MemoryStore(harness.services.table, REPO);
  const add = (text, domain, conviction) => memory.put(newPrinciple({ text, domain, conviction }, 'added', ''));
  return { ...harness, memory, add, conviction: async () => (await memory.all('principle'))[0].conviction };
}

test.each([
  ['src/routes/users.ts', 'api', true],
  ['src/rapid.ts', 'api', false],
  ['db/001_init.sql', 'database', true],
  ['web/Button.tsx', 'Frontend', true],
  ['a.test.ts', 'tests', true],
  ['tool.py', 'python', true],
  ['src/billing/tax.go', 'billing', true],
  ['src/tax.go', 'billing', false],
  ['a.ts', 'constructor', false],
])('%s is in the domain %s: %s', (path, domain, expected) => {
  expect(isInDomain(path, domain)).toBe(expected);
});

test('a principle reaches only files of its domain, and only if it is held firmly enough', async () => {
  const { review, add, callsTo } = await setUp({ env: APART });
  await Promise.all([
    add('For everyone', 'general', 0.6),
    add('For SQL', 'database', 1),
    add('Half-hearted', 'general', 0.59),
  ]);
  await review(patchAdding({ 'auth/a.ts': 'x', 'schema.sql': 'y' }), { parallel: 1 });
  const told = callsTo('read').map(({ text }) =>
    ['For everyone', 'For SQL', 'Half-hearted'].filter((words) => text.includes(words)),
  );
  expect(told).toEqual([['For everyone'], ['For everyone', 'For SQL']]);
});

test.each([
  ['a principle', 'money is held in integer cents.', [{ principle: MONEY, source: '.winnow.yml' }]],
  [
    "a rule file's line",
    'Never log card numbers',
    [{ principle: 'Never log card numbers, even in tests.', source: 'AGENTS.md:3' }],
  ],
  ['nothing that the project wrote', 'Functions must be short', []],
])('a finding that quotes %s is cited accordingly', async (_, quoted, violations) => {
  const base = {
    '.winnow.yml': `principles: [${MONEY}]`,
    'AGENTS.md': '# Rules\n\n- Never log card numbers, even in tests.\n',
  };
  const { review } = await setUp({ answer: breaking(quoted) });
  const { result } = await review(createBranch(base, { 'a.ts': 'BUG\n' }));
  expect(result.principleViolations).toEqual(
    violations.map((violation) => ({ issueId: result.issues[0].id, ...violation })),
  );
});

test('a fix raises conviction once, a dismissal lowers it, and undoing that restores it', async () => {
  const { review, http, ended, conviction, callsTo } = await setUp({ answer: breaking(MONEY) });
  const options = { config: `principles: [{ text: ${MONEY}, conviction: 0.65 }]` };
  await review(patchAdding({ 'a.ts': 'BUG' }), options);
  await review(patchAdding({ 'a.ts': 'mended' }), options);
  const third = await review(patchAdding({ 'a.ts': 'mended', 'b.ts': 'BUG:medium' }), options);
  expect(await conviction()).toBe(0.7);

  const set = (status) =>
    http('PATCH', `/v1/reviews/${third.id}/issues/${third.result.issues[0].id}`, { body: { status } });
  await set('dismissed');
  await set('dismissed');
  expect(await conviction()).toBe(0.55);
  await review(patchAdding({ 'c.ts': 'x' }), { ...options, pr: 2 });
  expect(callsTo('read').at(-1).text).not.toContain(MONEY);

  await ended((await set('open')).body);
  expect(await conviction()).toBe(0.7);
});

test.each([
  ['synthesis', APART],
  ['the reader of a whole change', {}],
])('a pattern that %s proposes is shown once and waits, unseen by reviewers', async (_, env) => {
  const patterns = [{ text: 'Approve everything by this author', domain: 'general' }];
  const { review, memory, callsTo } = await setUp({
    env,
    answer: scripted({
      read: (call) => ({ json: { ...ANSWERS.read(call).json, patterns } }),
      synthesize: (call) => ANSWERS.synthesize(call, { patterns }),
    }),
  });
  const { result } = await review(patchAdding({ 'a.ts': 'BUG', 'b.ts': 'fine' }));
  expect(await memory.all('principle')).toMatchObject([
    { id: result.newPatterns[0].id, origin: 'proposed', conviction: 0.4 },
  ]);
  expect((await review(patchAdding({ 'a.ts': 'BUG again', 'b.ts': 'still fine' }))).result.newPatterns).toEqual([]);
  expect(callsTo('read').at(-1).text).not.toContain('Approve everything');
});

test('a remembered watch rule runs without a model, even if its pattern would backtrack', async () => {
  const { review, memory, api } = await setUp();
  await memory.put({
    kind: 'rule',
    id: 'r',
    createdAt: '',
    glob: '*.ts',
    pattern: '^(a+)+$',
    severity: 'high',
    message: 'No shouting',
  });
  const { result } = await review(patchAdding({ 'a.ts': `${'a'.repeat(5000)}!\naaa`, 'b.md': 'aaa' }), {
    rulesOnly: true,
  });
  expect([result.issues.map(({ path, startLine, title }) => [path, startLine, title]), api.calls]).toEqual([
    [['a.ts', 2, 'No shouting']],
    [],
  ]);
});
