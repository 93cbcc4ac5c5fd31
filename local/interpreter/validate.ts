import type { z } from 'zod';
import { describeInvalid, WinnowError } from '../../shared/core/base/errors.ts';
import type { Graph, State, StateMachine } from '../../statemachine/asl.ts';
import { MACHINE_SCHEMA, STATE_SCHEMAS } from './state-schemas.ts';

const MAX_NAME_LENGTH = 80;
/** A server runs one definition many times. These are the resources with which each has passed. */
const passed = new WeakMap<StateMachine, string>();

/** Refuses what the interpreter does not know and what Step Functions would not deploy, before any task runs. */
export function validateDefinition(definition: StateMachine, resources: ReadonlySet<string>): void {
  const names = JSON.stringify([...resources]);
  if (passed.get(definition) === names) return;
  checkFields('the machine', MACHINE_SCHEMA, definition);
  checkGraph(definition, resources, new Set());
  passed.set(definition, names);
}

function checkGraph(graph: Graph, resources: ReadonlySet<string>, takenNames: Set<string>): void {
  for (const [name, state] of Object.entries(graph.States)) {
    const place = `state ${name}`;
    if (name.length > MAX_NAME_LENGTH) refuse(place, `a name may have ${MAX_NAME_LENGTH} characters at most`);
    if (takenNames.has(name)) refuse(place, 'the name is used twice');
    takenNames.add(name);
    if (!Object.hasOwn(STATE_SCHEMAS, state.Type)) refuse(place, `the type ${state.Type} is not supported`);
    checkFields(place, STATE_SCHEMAS[state.Type], state);
    if (state.Type === 'Task' && !resources.has(state.Resource)) refuse(place, `no handler for ${state.Resource}`);
    if (state.Type === 'Map') checkGraph(state.ItemProcessor, resources, takenNames);
  }
  checkLinks(graph);
}

function checkLinks({ StartAt, States }: Graph): void {
  const reached = new Set<string>();
  const visit = (name: string, from: string): void => {
    const state = Object.hasOwn(States, name) ? States[name] : undefined;
    if (!state) refuse(from, `there is no state ${name} to go to`);
    if (reached.has(name)) return;
    reached.add(name);
    for (const target of targetsOf(state)) {
      if (target !== undefined) visit(target, `state ${name}`);
    }
  };
  visit(StartAt, 'StartAt');
  const stranded = Object.keys(States).find((name) => !reached.has(name));
  if (stranded !== undefined) refuse(`state ${stranded}`, 'nothing leads to it');
}

function targetsOf(state: State): (string | undefined)[] {
  if (state.Type === 'Choice') return [...state.Choices.map((rule) => rule.Next), state.Default];
  const catchers = 'Catch' in state ? (state.Catch ?? []) : [];
  return ['Next' in state ? state.Next : undefined, ...catchers.map((catcher) => catcher.Next)];
}

function checkFields(place: string, schema: z.ZodType, value: unknown): void {
  const { error } = schema.safeParse(value);
  if (error) refuse(place, describeInvalid(error));
}

function refuse(place: string, problem: string): never {
  throw new WinnowError('invalid_workflow', `The workflow cannot run locally. In ${place}: ${problem}.`);
}
