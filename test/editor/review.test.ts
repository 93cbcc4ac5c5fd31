import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  createFlawedChange,
  FILE,
  FIXED_LINE,
  FLAWED_LINE,
  reporting,
  sourceWith,
  TITLE,
  useEditor,
} from './editor.ts';
import { eventually, screenshot, shows } from './workbench.ts';

const APPLY = 'Winnow: Apply suggested fix';
const editor = useEditor();

async function expectSaved(window, dir, text) {
  await window.run('File: Save All Files');
  await eventually(() => expect(readFileSync(join(dir, FILE), 'utf8')).toBe(text));
}

test('a review from the palette annotates the line, follows an edit, and its quick fix mends the file', async () => {
  const { dir } = createFlawedChange();
  const window = await editor.open(dir);
  const { page, annotation, problems, results, code } = window;
  await window.openFile(FILE);
  await window.run('Winnow: Review Changes');
  await eventually(async () =>
    expect(await window.choices.allInnerTexts()).toEqual([
      'Auto-detect',
      'Staged changes',
      'All uncommitted changes',
      'Branch against base',
      'Branch and uncommitted changes',
    ]),
  );
  await window.pick('Auto-detect');

  await shows(annotation, TITLE, `+${FIXED_LINE}`);
  await shows(
    results,
    'Changes requested',
    TITLE,
    `${FILE}:3`,
    'Read 1 file, 2 changed lines',
    /\$0\.\d+ of .*\$1\.00/,
  );
  await window.run('Problems: Focus on Problems View');
  await shows(problems, TITLE, 'Ln 3,');
  await screenshot(page, 'reviewed');

  await window.goToLine(1);
  await page.keyboard.press('Home');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Enter');
  await shows(problems, TITLE, 'Ln 5,');
  await eventually(async () => {
    const line = await code.locator('.view-line').filter({ hasText: 'BUG' }).boundingBox();
    const gap = (await annotation.boundingBox()).y - line.y;
    expect(Math.floor(gap / line.height)).toBe(1);
  });

  await window.quickFix(5, APPLY);
  await annotation.waitFor({ state: 'detached' });
  await problems.waitFor({ state: 'detached' });
  await expectSaved(window, dir, `\n\n${sourceWith(FIXED_LINE)}`);
});

test('after a review from the Source Control view, a fix to changed code is refused and the issue is dismissed', async () => {
  const { dir } = createFlawedChange();
  const window = await editor.open(dir);
  const { page, annotation } = window;
  await window.openFile(FILE);
  await page.getByRole('tab', { name: /^Source Control/ }).click();
  const button = page.locator('.part.sidebar').getByRole('button', { name: 'Review Changes' });
  await eventually(async (briefly) => {
    // A view shows its buttons only under the pointer.
    await page.locator('.scm-view').first().hover();
    await button.click(briefly);
  });
  await window.pick('Staged changes');
  await shows(annotation, TITLE);
  await shows(window.results, 'Changes requested', 'Staged changes');

  await window.goToLine(3);
  await page.keyboard.type('S');
  await shows(annotation, 'code changed since the review');
  await window.quickFix(3, APPLY);
  await window.notification('The fix was not applied, because the code has changed').waitFor();
  await screenshot(page, 'refused');
  await expectSaved(window, dir, sourceWith(`${FLAWED_LINE}S`));

  await window.quickFix(3, 'Winnow: Dismiss issue…');
  await window.answer('Why is this not a problem?', '--refunds are negative');
  await annotation.waitFor({ state: 'detached' });
  await shows(window.results, 'No longer open', '--refunds are negative');
  const [review] = await editor.localReviews();
  expect(review.result.issues).toMatchObject([
    { status: 'dismissed', dismissal: { reason: '--refunds are negative' } },
  ]);
});

test('cancelling the progress cancels the review', async () => {
  editor.model.answer = () => ({ fault: 'hang' });
  const { dir } = createFlawedChange();
  const window = await editor.open(dir);
  await window.review('All uncommitted changes');
  await eventually(() => expect(editor.model.calls).not.toHaveLength(0));

  await window.notification('Winnow').getByRole('button', { name: 'Cancel' }).click();
  await shows(window.statusBar, 'Winnow: Cancelled');
  expect(await editor.localReviews()).toMatchObject([{ state: 'cancelled' }]);
});

test("markup in a model's words stays text", async () => {
  const title = '<img src=x> **Bold** [run](command:workbench.action.closeWindow) $(bug)';
  const body = '![pixel](http://127.0.0.1:1/p.png) <script>alert(1)</script> <b>heavy</b>';
  editor.model.answer = reporting({ title, body });
  const window = await editor.open(createFlawedChange().dir);
  await window.openFile(FILE);
  await window.review('Staged changes');

  await shows(window.annotation, title, body);
  expect(await window.annotation.locator('.comment-body').locator('img, a, b, script, .codicon').count()).toBe(0);
  await window.run('Winnow: Show Results');
  await shows(window.results, title);
  expect(await window.results.locator('img, script, a[href*=closeWindow]').count()).toBe(0);
});
