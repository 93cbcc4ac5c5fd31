// What a test file needs: the editor, a browser, the model double, and a change to review.

import { startMessagesApi } from '../support/messages-api/server.ts';
import { createRepository } from '../support/repository.ts';
import { scratchDir } from '../support/scratch.ts';
import { ANSWERS, scripted } from '../support/scripted-model.ts';
import { startScriptedServer } from '../support/serve.ts';
import { winnowIn } from '../support/winnow-in.ts';
import { launchChromium } from '../web/browser.ts';
import { startCodeServer } from './code-server.ts';
import { openWorkbench, screenshot } from './workbench.ts';

export const FILE = 'total.py';
export const TITLE = 'Tax is subtracted from the price';
export const FLAWED_LINE = '    return price - tax  # BUG';
export const FIXED_LINE = '    return price + tax';
export const sourceWith = (line) => `def total(price, rate):\n    tax = price * rate\n${line}\n`;

export const reporting = (finding = {}) =>
  scripted({ confirm: (call) => ANSWERS.confirm(call, { title: TITLE, replacement: FIXED_LINE, ...finding }) });

/** A repository whose staged change has a flaw on line 3 of FILE. */
export function createFlawedChange(committed = {}) {
  const repository = createRepository({ [FILE]: sourceWith('    return price'), ...committed });
  repository.write({ [FILE]: sourceWith(FLAWED_LINE) });
  repository.git('add', FILE);
  return repository;
}

/** A webview's own files have addresses of this form. A service worker answers them from the editor. */
const WEBVIEW_FILE = /^https:\/\/[^/]+\.vscode-resource\.vscode-cdn\.net\//;

/** The editor's environment names `model` and its key. Any test fails whose window calls another host. */
export function useEditor() {
  const home = scratchDir();
  const otherHosts = [];
  const endings = [];
  let deadEnd;
  let browser;
  let context;
  let server;
  let earlierIds;
  const winnow = winnowIn(scratchDir(), { WINNOW_HOME: home });
  const listIds = async () => (await winnow.json('review list')).reviews.map(({ id }) => id);
  const editor = {
    model: undefined,
    /** The reviews that this test has added to the editor's own data folder. */
    async localReviews() {
      const ids = (await listIds()).filter((id) => !earlierIds.includes(id));
      return Promise.all(ids.map((id) => winnow.json(`review status ${id}`)));
    },
    /** Runs `end` after the test, be it passed or failed. */
    afterTest: (end) => endings.push(end),
    open(dir, { settings = {}, ...options } = {}) {
      server.setMachineSettings(settings);
      return openWorkbench(context, server.url, dir, options);
    },
  };

  beforeAll(async () => {
    editor.model = await startMessagesApi({ answer: reporting() });
    // A proxy that forwards nothing, since Chromium calls its maker about each form that it sees.
    deadEnd = await startScriptedServer((_, response) => response.writeHead(403).end());
    server = await startCodeServer({ ...editor.model.env, WINNOW_HOME: home });
    browser = await launchChromium();
    context = await browser.newContext({
      viewport: { width: 1500, height: 900 },
      proxy: { server: deadEnd.url, bypass: '127.0.0.1' },
    });
    context.on('request', (request) => {
      const url = request.url();
      if (url.startsWith('http') && new URL(url).origin !== server.url && !WEBVIEW_FILE.test(url)) otherHosts.push(url);
    });
    await context.request.post(`${server.url}/login`, { form: { password: server.password } });
  });
  beforeEach(async () => {
    editor.model.answer = reporting();
    editor.model.calls.length = 0;
    earlierIds = await listIds();
  });
  afterEach(async () => {
    await Promise.all(context.pages().map((page) => leave(page, expect.getState().currentTestName)));
    await Promise.all(endings.splice(0).map((end) => end()));
    expect(otherHosts.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    await browser?.close();
    await server?.stop();
    deadEnd?.close();
    await editor.model?.close();
  });
  return editor;
}

/** Keeps a picture of how the test ended. Navigating away tells the server to end the window's extension host. */
async function leave(page, testName) {
  await screenshot(page, testName);
  page.on('dialog', (dialog) => dialog.accept());
  await page.goto('about:blank');
  await page.close();
}
