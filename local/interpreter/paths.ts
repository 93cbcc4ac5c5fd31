import type { Template } from '../../statemachine/asl.ts';
import { StatesError } from './states-error.ts';

type Step = string | number;

const STEP = /\.([\w-]+)|\[(\d+)\]|\['([^']+)'\]/g;
const REFERENCE_PATH = new RegExp(`^\\$(?:${STEP.source})*$`);

/** A path to one node: no wildcards, filters, slices or intrinsic functions. */
export function isReferencePath(path: string): boolean {
  return REFERENCE_PATH.test(path);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function stepsOf(path: string): Step[] {
  return [...path.matchAll(STEP)].map(([, name, index, quoted]) => name ?? quoted ?? Number(index));
}

function childOf(node: unknown, step: Step): unknown {
  if (typeof step === 'number') return Array.isArray(node) ? node[step] : undefined;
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
  const place = (node: unknown, [step, ...rest]: Step[]): unknown => {
    if (step === undefined) return result;
    const child = place(childOf(node, step), rest);
    if (typeof step === 'string' && (node === undefined || isObject(node))) return { ...node, [step]: child };
    if (typeof step === 'number' && Array.isArray(node) && step < node.length) return node.with(step, child);
    throw new StatesError('States.ResultPathMatchFailure', `The ResultPath ${path} does not fit the input.`);
  };
  return place(input, stepsOf(path ?? '$'));
}

/** @param context What `$$` paths read. */
export function fillTemplate(template: Template, input: unknown, context?: unknown): unknown {
  const fill = (node: unknown): unknown => {
    if (Array.isArray(node)) return node.map(fill);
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
