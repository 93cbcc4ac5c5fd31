import { OVERSIZED } from './oversized.ts';

test.concurrent.each(OVERSIZED)('refuses $name within a heap of 128 MB', async ({ prepare, expected }) => {
  expect(await prepare()()).toMatch(expected);
});
