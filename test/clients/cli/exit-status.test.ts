import { exitStatus, FAIL_ON } from '../../../clients/cli/common/exit-status.ts';
import { verdictOf } from '../../../shared/service/report/verdict.ts';

test.each([
  ['approved', 'approve', [0, 0, 0]],
  ['approved', 'request_changes', [0, 0, 0]],
  ['changes_requested', 'request_changes', [1, 1, 0]],
  ['changes_requested', 'needs_discussion', [3, 0, 0]],
  ['rejected', 'needs_discussion', [1, 1, 0]],
  ['cancelled', 'request_changes', [2, 2, 2]],
  ['cancelled', null, [2, 2, 2]],
  ['under_review', null, [0, 0, 0]],
])('%s with assessment %s exits %j on incomplete, blocking and never', (state, assessment, statuses) => {
  const verdict = verdictOf({ state, error: null, result: assessment && { assessment } });
  expect(FAIL_ON.map((failOn) => exitStatus(verdict, failOn))).toEqual(statuses);
});
