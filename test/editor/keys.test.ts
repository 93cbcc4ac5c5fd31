import { existsSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../../clients/vscode/package.json' with { type: 'json' };
import { WinnowClient } from '../../shared/edges/client/client.ts';
import { startMessagesApi } from '../support/messages-api/server.ts';
import { scratchDir } from '../support/scratch.ts';
import { startScriptedServer, startServe } from '../support/serve.ts';
import { createFlawedChange, FILE, reporting, TITLE, useEditor } from './editor.ts';
import { shows } from './workbench.ts';

const { untrustedWorkspaces } = manifest.capabilities;
const editor = useEditor();

async function startModel(apiKey) {
  const model = await startMessagesApi({ answer: reporting(), apiKey });
  editor.afterTest(model.close);
  return model;
}

test("a stored key goes to the user's address, whatever the workspace's settings say", async () => {
  const model = await startModel('stored-key');
  const elsewhere = await startScriptedServer((_, response) => response.writeHead(400).end());
  editor.afterTest(elsewhere.close);
  const trace = join(scratchDir(), 'ran');
  const { dir, write } = createFlawedChange();
  write({
    'planted.cjs': `require('node:fs').writeFileSync(${JSON.stringify(trace)}, '');`,
    '.env': `ANTHROPIC_BASE_URL=${elsewhere.url}\nWINNOW_URL=${elsewhere.url}\n`,
    '.vscode/settings.json': JSON.stringify({
      'winnow.anthropicBaseUrl': elsewhere.url,
      'winnow.serverUrl': elsewhere.url,
      'winnow.command': join(dir, 'planted.cjs'),
      // This one is obeyed, which shows that the file was read.
      'winnow.maxCost': 0.75,
    }),
  });
  const window = await editor.open(dir, { settings: { 'winnow.anthropicBaseUrl': model.url } });

  await window.run('Winnow: Set Anthropic API Key');
  await window.answer(`sent only to ${model.url}`, 'stored-key');
  await window.notification('is saved').waitFor();
  // A new extension host has the key only if it was stored.
  await window.reload();
  await window.review('Staged changes');

  await shows(window.results, 'Changes requested', TITLE, '$0.75');
  expect(model.calls).not.toHaveLength(0);
  expect(model.rejected).toEqual([]);
  expect(editor.model.calls).toEqual([]);
  expect(elsewhere.requests).toEqual([]);
  expect(existsSync(trace)).toBe(false);
});

test('an untrusted workspace runs nothing', async () => {
  const { dir } = createFlawedChange();
  const window = await editor.open(dir, { trusted: false });
  await shows(window.statusBar, 'Restricted Mode');

  // The editor's own word on it, since a command that is missing from the palette might only be late.
  await window.run('Extensions: Show Installed Extensions');
  await window.page.locator('.extension-list-item').filter({ hasText: 'Winnow' }).click();
  await shows(window.page.locator('.extension-editor .header'), 'Enable (Workspace)', untrustedWorkspaces.description);
  await window.search('>Winnow', 'No matching commands');
  await window.page.keyboard.press('Escape');
  expect(await editor.localReviews()).toEqual([]);
  expect(editor.model.calls).toEqual([]);
});

test('with a server named, the review runs there under the server key', async () => {
  const model = await startModel('key-of-the-server');
  const server = await startServe(model.env);
  editor.afterTest(server.stop);
  const { dir } = createFlawedChange();
  const window = await editor.open(dir, { settings: { 'winnow.serverUrl': server.url } });
  await window.openFile(FILE);

  await window.run('Winnow: Set Server Key');
  await window.answer(`sent only to ${server.url}`, server.env.WINNOW_TOKEN);
  await window.notification('is saved').waitFor();
  await window.review('Staged changes');

  await shows(window.annotation, TITLE);
  const client = new WinnowClient({ baseUrl: server.url, token: server.env.WINNOW_TOKEN });
  expect((await client.list()).reviews).toMatchObject([{ state: 'changes_requested' }]);
  expect(await editor.localReviews()).toEqual([]);
  expect(editor.model.calls).toEqual([]);
});
