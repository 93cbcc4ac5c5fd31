import type { Template } from '../../statemachine/asl.ts';
import { StatesError } from './states-error.ts';

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A path is `$` or `$$`, and then names of fields with a dot before each. */
const stepsOf = (path: string): string[] => path.split('.').slice(1);

function childOf(node: unknown, step: string): unknown {
  return isObject(node) && Object.hasOwn(node, step) ? node[step] : undefined;
}

export function readPath(path: string, input: unknown): unknown {
  const value = stepsOf(path).reduce(childOf, input);
  if (value === undefined) throw new StatesError('States.Runtime', `The path ${path} is not in the input.`);
  return value;
}

export function readCount(path: string, input: unknown): number {
  const value = readPath(path, input);
  if (typeof value === 'number' && Number.isInteger(value) && value >= 0) return value;
  throw new StatesError('States.Runtime', `The path ${path} is not a whole number of zero or more.`);
}

/** Leaves `input` as it was, since retries and other Map items share it. */
export function applyResultPath(path: string | null | undefined, input: unknown, result: unknown): unknown {
  if (path === null) return input;
  const place = (node: unknown, [step, ...rest]: string[]): unknown => {
    if (step === undefined) return result;
    const child = place(childOf(node, step), rest);
    if (node === undefined || isObject(node)) return { ...node, [step]: child };
    throw new StatesError('States.ResultPathMatchFailure', `The ResultPath ${path} does not fit the input.`);
  };
  return place(input, stepsOf(path ?? '$'));
}

/** @param context What `$$` paths read. */
export function fillTemplate(template: Template, input: unknown, context: unknown): unknown {
  const fill = (node: unknown): unknown => {
    if (!isObject(node)) return node;
    return Object.fromEntries(
      Object.entries(node).map(([key, value]) => {
        if (!key.endsWith('.$')) return [key, fill(value)];
        const path = String(value);
        return [key.slice(0, -2), readPath(path, path.startsWith('$$') ? context : input)];
      }),
    );
  };
  return fill(template);
}
