// Text from a change, and from a model that repeats it, must be inert in a terminal, a CI log and an agent's context.
import { beforeAll, expect, test } from '@jest/globals';
import { useAgents } from '../../integration/mcp/agent.ts';
import { createBranch } from '../../support/repository.ts';
import { ANSWERS, scripted } from '../../support/scripted-model.ts';
import { winnowIn } from '../../support/winnow-in.ts';
import { startModel } from './support.ts';

const agents = useAgents();

const HIDDEN = '\u009b2J\u202e\u2066\u{e0041}';
const COMMANDS = '##[add-mask]a ##vso[task.complete]\n::error::b\n \u00a0::Stop-Commands::c\n::notice file=a::d\n';
const NASTY = `x\x1b]0;title\x07\r${HIDDEN} ${COMMANDS}FORGED`;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is looked for
const UNSAFE_CHARACTER = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/u;
const CI_COMMAND = /##\w*\[|^\s*::(?:error|stop-commands|notice)/im;

const patterns = [{ text: NASTY, domain: NASTY }];
const parrot = scripted({
  read: (call) => ({ json: { ...ANSWERS.read(call).json, overview: NASTY, patterns } }),
  confirm: (call) => ANSWERS.confirm(call, { title: NASTY, body: NASTY, replacement: NASTY }),
  synthesize: (call) => ANSWERS.synthesize(call, { summary: NASTY, patterns }),
});

let repository;
let winnow;
let id;
beforeAll(async () => {
  repository = createBranch({ 'a.js': 'one();\n' }, { [`${NASTY}/CLAUDE.md`]: 'Rules\n', [`${NASTY}.png`]: '\0' });
  repository.git('checkout', '-q', '-b', `b${HIDDEN}`);
  repository.commit({ [`${NASTY}.js`]: `BUG(); // ${HIDDEN}\x1b[2J ##[add-mask]a\nBUG(2);\n` }, NASTY);
  winnow = winnowIn(repository.dir, (await startModel(parrot)).env);
  ({ id } = await winnow.json('review'));
});

function expectInert(text) {
  expect(text).not.toMatch(UNSAFE_CHARACTER);
  expect(text).not.toMatch(CI_COMMAND);
}

test.each([
  ...['text', 'markdown', 'json', 'sarif', 'codequality'].map((format) => `review status ID --format ${format}`),
  ...['review', 'review --dry-run', 'review list', 'memory list'].flatMap((line) => [
    line,
    `${line} --format markdown`,
  ]),
  'review issues ID',
])('%s prints it spelled out', async (line) => {
  const { status, stdout, stderr } = await winnow.run(line.replace('ID', id));

  expect(status).toBeLessThan(2);
  expect(stdout).toContain('u202e');
  expectInert(stdout + stderr);
});

test('JSON still gives back the very text', async () => {
  expect((await winnow.json(`review status ${id}`)).result.issues[0].path).toBe(`${NASTY}.js`);
});

test('an error that quotes it is inert too', async () => {
  const name = JSON.stringify(`b/${COMMANDS}`).replace('\u00a0', '');
  const { status, stderr } = await winnow.run('review --patch -', `--- /dev/null\n+++ ${name}\n@@ -0,0 +1,2 @@\n+a\n`);

  expect([status, stderr]).toEqual([2, expect.stringContaining('add-mask')]);
  expectInert(stderr);
});

test('an agent is shown no hidden character, and no line that the change wrote', async () => {
  agents.model.answer = parrot;
  const { call } = await agents.connect(repository.dir);

  for (const tool of ['estimate_review', 'review_code_changes']) {
    const { text } = await call(tool, { base_branch: 'main' });
    expect(text).toContain('FORGED');
    expect(text).not.toMatch(UNSAFE_CHARACTER);
    expect(text).not.toMatch(/^FORGED/m);
  }
});
