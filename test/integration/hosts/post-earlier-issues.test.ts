import { expect, test } from '@jest/globals';
import { openHarness } from '../../support/harness.ts';
import { patchAdding } from '../../support/patches.ts';
import { findsNothing } from '../../support/scripted-model.ts';

const total = (line) => patchAdding({ 'a.ts': `function total() {\n  ${line}\n}\n` });

test('issues of a round that ran elsewhere stay open until their code changes, and are bounded', async () => {
  const earlierIssues = (await (await openHarness()).review(total('BUG();'))).result.issues;
  const [{ id }] = earlierIssues;
  const { review, submit } = await openHarness({ answer: findsNothing });
  const after = async (line, branch) => (await review(total(line), { branch, earlierIssues })).result.issues;

  expect(await after('BUG();', 'same')).toMatchObject([{ id, status: 'open' }]);
  expect(await after('BUG();', 'same')).toHaveLength(1);
  expect(await after('fine();', 'mended')).toMatchObject([{ id, status: 'fixed' }]);
  const huge = [{ ...earlierIssues[0], body: 'x'.repeat(200_000) }];
  await expect(submit(total('BUG();'), { earlierIssues: huge })).rejects.toThrow(/earlierIssues.*at most/);
});
