import type { ChoiceRule, ChoiceState, Graph, PassState, State, StateMachine } from '../../statemachine/asl.ts';
import { crossBoundary, History } from './limits.ts';
import { mapItems } from './map.ts';
import { applyResultPath, fillTemplate, readCount, readPath } from './paths.ts';
import { withRecovery } from './recovery.ts';
import type { ExecuteOptions, Run, Step } from './run.ts';
import { Scope } from './scope.ts';
import { StatesError } from './states-error.ts';
import { invokeTask } from './task.ts';
import { validateDefinition } from './validate.ts';

export type { ExecuteOptions, TaskHandler } from './run.ts';

export type Outcome = (
  | { status: 'SUCCEEDED'; output: unknown }
  | { status: 'FAILED'; error: string; cause: string }
) & {
  /** The length that the execution's history would have in AWS. */
  events: number;
  /** States entered, plus retries. */
  transitions: number;
};

/**
 * Runs a state machine as Step Functions would, within the same limits.
 * @throws WinnowError `invalid_workflow`, before any state runs, for a definition outside the supported subset.
 */
export async function execute(definition: StateMachine, input: unknown, options: ExecuteOptions): Promise<Outcome> {
  validateDefinition(definition, new Set(Object.keys(options.handlers)));
  const history = new History();
  try {
    const start = crossBoundary(input, 'The input of the execution');
    const output = await new Scope().nest(
      (scope) => runGraph(definition, start, { ...options, history, scope }),
      definition.TimeoutSeconds,
    );
    return { status: 'SUCCEEDED', output, ...history };
  } catch (failure) {
    if (!(failure instanceof StatesError)) throw failure;
    return { status: 'FAILED', error: failure.error, cause: failure.cause, ...history };
  }
}

async function runGraph(graph: Graph, input: unknown, run: Run): Promise<unknown> {
  let step: Step = { output: input, next: graph.StartAt };
  while (step.next !== undefined) {
    run.scope.throwIfEnded();
    run.history.record('StateEntered');
    run.history.transitions++;
    run.onState?.(step.next);
    step = await runState(graph.States[step.next] as State, step.output, run);
    run.scope.throwIfEnded();
    run.history.record('StateExited');
  }
  return step.output;
}

async function runState(state: State, input: unknown, run: Run): Promise<Step> {
  switch (state.Type) {
    case 'Task':
      return withRecovery(state, input, run, () => invokeTask(state, input, run));
    case 'Map':
      return withRecovery(state, input, run, () => mapItems(state, input, run, runGraph));
    case 'Choice':
      return { output: input, next: choose(state, input) };
    case 'Pass':
      return { output: pass(state, input), next: state.Next };
    case 'Wait': {
      const seconds = state.SecondsPath ? readCount(state.SecondsPath, input) : (state.Seconds ?? 0);
      await run.scope.sleep(seconds * 1000, run.sleep);
      return { output: input, next: state.Next };
    }
    case 'Succeed':
      return { output: input };
    case 'Fail':
      throw new StatesError(state.Error ?? '', state.Cause ?? '');
  }
}

function choose(state: ChoiceState, input: unknown): string {
  const match = state.Choices.find((rule) => readPath(rule.Variable, input) === expectedBy(rule));
  const next = match?.Next ?? state.Default;
  if (next === undefined) throw new StatesError('States.NoChoiceMatched', 'No rule matched, and there is no Default.');
  return next;
}

function expectedBy(rule: ChoiceRule): string | boolean | number {
  if ('StringEquals' in rule) return rule.StringEquals;
  return 'BooleanEquals' in rule ? rule.BooleanEquals : rule.NumericEquals;
}

function pass(state: PassState, input: unknown): unknown {
  const parameters = state.Parameters ? fillTemplate(state.Parameters, input) : input;
  const result = state.Result === undefined ? parameters : state.Result;
  return crossBoundary(applyResultPath(state.ResultPath, input, result), 'The output of a Pass state');
}
