import { crash } from './crash.ts';

test.each([
  ['command', 'creation', 1],
  ['command', 'preparation', 1],
  ['command', 'calls', 1],
  ['worker', 'creation', 1],
  ['worker', 'calls', 2],
  ['server', 'creation', 1],
  ['server', 'calls', 3],
])('kill -9 of the %s during %s (seed %d) loses nothing and passes no cap', async (victim, phase, seed) => {
  expect(['none', 'not_started', 'interrupted', 'changes_requested']).toContain(await crash({ victim, phase, seed }));
});
