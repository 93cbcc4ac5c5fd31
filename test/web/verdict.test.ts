import { declined, file, note, signedOff } from '../shared/service/report/fixtures.ts';
import { button, seriousViolations, useWebApp } from './browser.ts';
import { FLAWED } from './seed.ts';

const app = useWebApp();

test('the overview shows the scope, and all that was not raised or waits for a person', async () => {
  const review = await app.winnow.review(FLAWED);
  const [found] = review.result.issues;
  const shown = {
    ...review,
    baseCommit: 'a'.repeat(40),
    origin: { dir: '/shop', mode: 'staged', auto: true, leftOut: { commits: 2, files: 0, paths: [] } },
    result: {
      ...review.result,
      issues: [
        { ...found, lapsed: note('Tax was included') },
        { ...found, id: 'moot', status: 'withdrawn' },
      ],
      declined: [declined()],
      files: [signedOff(file('pay.js')), signedOff(file('auth.js'), { given: note('Checked') })],
    },
  };
  const page = await app.open('/');
  await page.route(
    ({ pathname }) => pathname === `/v1/reviews/${review.id}`,
    (route) => route.fulfill({ json: shown }),
  );
  await page.goto(`/reviews/${review.id}`);
  const region = (name) => page.getByRole('region', { name });

  expect(await region('Verdict').innerText()).toMatch(
    /1 declined finding, 1 file waiting.*Staged changes on top of aaaaaaaa.*auto.*2 commits.*--mode all/s,
  );
  expect(await region('Open issues').innerText()).toContain('dismissed by maintainer: Tax was included');
  expect(await region('No longer open').innerText()).toMatch(/withdrawn.*rule was changed or removed/is);
  expect(await region('No longer open').getByRole('button').count()).toBe(0);
  expect(await region('declined').innerText()).toContain('below a cent');
  expect(await region('Waiting for a person').innerText()).toMatch(/other than the author.*pay\.js/s);
  expect(await region('Approved earlier').innerText()).toMatch(/by maintainer: Checked.*auth\.js/s);
  expect(await seriousViolations(page)).toEqual([]);
});

test('a dismissal names the iteration that the page showed', async () => {
  const review = await app.winnow.review(FLAWED);
  const page = await app.open(`/reviews/${review.id}`);
  await button(page, 'Dismiss').click();
  await app.winnow.ended(await app.winnow.client.resubmit(review.id));
  const sent = page.waitForRequest((request) => request.url().includes('/issues/'));
  await button(page, 'Dismiss issue').click();
  expect((await sent).postDataJSON()).toEqual({ status: 'dismissed', iteration: 1 });
});
