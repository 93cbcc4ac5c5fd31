import { expect, test } from '@jest/globals';
import { scratchDir } from '../../support/scratch.ts';
import { PLANTED_BUGS } from './planted-bugs.ts';
import { buildSimulator } from './simulator.ts';

/** Far more than any of them needs. A search stops at the first catch. */
const LONGEST_SEARCH = 1000;

test.each(Object.entries(PLANTED_BUGS))('catches the planted bug %s', async (_, bug) => {
  const simulate = await buildSimulator(scratchDir(), bug);
  const { failures } = await simulate({ from: 1, schedules: LONGEST_SEARCH, until: bug.breaks });
  expect(failures.at(-1)?.violations.map(({ check }) => check)).toContain(bug.breaks);
});

test('refuses to plant a bug whose place in the source has changed', async () => {
  const bug = { breaks: 'cap', file: 'shared/core/base/hash.ts', sound: 'no such text', broken: '' } as const;
  await expect(buildSimulator(scratchDir(), bug)).rejects.toThrow('must hold this exactly once');
});
