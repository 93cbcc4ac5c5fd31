import type { TaskState } from '../../statemachine/asl.ts';
import { crossBoundary } from './limits.ts';
import type { Run, TaskHandler } from './run.ts';
import { StatesError } from './states-error.ts';

/** One attempt at a Task. As with Lambda, a handler that times out is not stopped: its result is ignored. */
export async function invokeTask(
  state: TaskState,
  input: unknown,
  { handlers, history, scope }: Run,
): Promise<unknown> {
  const payload = crossBoundary(input, `The input of ${state.Resource}`);
  const handler = handlers[state.Resource] as TaskHandler;
  history.record('LambdaFunctionScheduled', 'LambdaFunctionStarted');
  let result: unknown;
  try {
    result = await scope.nest(() => call(handler, payload, state.Resource), state.TimeoutSeconds);
  } catch (failure) {
    scope.throwIfEnded();
    history.record('LambdaFunctionFailed');
    throw failure;
  }
  history.record('LambdaFunctionSucceeded');
  return result;
}

async function call(handler: TaskHandler, payload: unknown, resource: string): Promise<unknown> {
  try {
    return crossBoundary(await handler(payload), `The result of ${resource}`);
  } catch (thrown) {
    throw thrown instanceof StatesError ? thrown : StatesError.fromHandler(thrown);
  }
}
