import { fuzz } from './target.ts';
import { closeService, TARGETS } from './targets.ts';

afterAll(closeService);

test.each(TARGETS)('$name', async (target) => {
  // A generator whose every input is refused would prove nothing.
  expect(await fuzz(target)).toBeGreaterThan(target.runs / 20);
});
