import type { WorkflowStarter } from '../../shared/contracts/ports/ports.ts';
import { once } from '../../shared/core/base/once.ts';
import { createStepFunctionsStarter } from '../../shared/edges/adapters/aws/step-functions-starter.ts';
import { requiredVariable } from './variables.ts';

/** Opened on first use, since only the functions that start executions are told the state machine. */
export function cloudStarter(): WorkflowStarter {
  const starter = once(async () => createStepFunctionsStarter(requiredVariable('WINNOW_STATE_MACHINE_ARN')));
  return {
    start: async (name, input) => (await starter()).start(name, input),
    status: async (name) => (await starter()).status(name),
  };
}
