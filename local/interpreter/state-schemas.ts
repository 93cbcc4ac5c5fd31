import { z } from 'zod';
import type { State } from '../../statemachine/asl.ts';
import { isObject, isReferencePath } from './paths.ts';

const ITEM_PATH = /^\$\$\.Map\.Item\.(?:Value|Index$)/;

const unsupportedPath = (path: unknown): string => `the path ${JSON.stringify(path)} is not supported`;
const Path = z.string().refine(isReferencePath, { error: ({ input }) => unsupportedPath(input) });

function pathsIn(node: unknown): unknown[] {
  if (Array.isArray(node)) return node.flatMap(pathsIn);
  if (!isObject(node)) return [];
  return Object.entries(node).flatMap(([key, value]) => (key.endsWith('.$') ? [value] : pathsIn(value)));
}

function template(allows: (path: string) => boolean): z.ZodType {
  return z
    .record(z.string(), z.unknown())
    .superRefine((fields, context) => {
      for (const path of pathsIn(fields)) {
        if (typeof path !== 'string' || !allows(path)) context.addIssue(unsupportedPath(path));
      }
    })
    .optional();
}

function hasOneOf(...names: string[]): z.core.$ZodCheck<Record<string, unknown>> {
  return z.refine(
    (fields) => names.filter((name) => fields[name] !== undefined).length === 1,
    `needs exactly one of ${names.join(', ')}`,
  );
}

const wildcardComesLast = z.refine<{ ErrorEquals: string[] }[]>(
  (rules) =>
    rules.every(
      ({ ErrorEquals }, at) =>
        !ErrorEquals.includes('States.ALL') || (ErrorEquals.length === 1 && at === rules.length - 1),
    ),
  'States.ALL must stand alone in the last rule',
);

const Comment = z.string().optional();
const ErrorEquals = z.array(z.string()).min(1);
const ResultPath = Path.nullish();
const Parameters = template(isReferencePath);
const TimeoutSeconds = z.int().positive().optional();

const Retrier = z.strictObject({
  ErrorEquals,
  IntervalSeconds: z.int().positive().optional(),
  MaxAttempts: z.int().nonnegative().optional(),
  BackoffRate: z.number().min(1).optional(),
  MaxDelaySeconds: z.int().positive().optional(),
  JitterStrategy: z.enum(['FULL', 'NONE']).optional(),
});
const Catcher = z.strictObject({ ErrorEquals, ResultPath, Next: z.string() });
const ChoiceRule = z
  .strictObject({
    Variable: Path,
    Next: z.string(),
    StringEquals: z.string().optional(),
    BooleanEquals: z.boolean().optional(),
    NumericEquals: z.number().optional(),
  })
  .check(hasOneOf('StringEquals', 'BooleanEquals', 'NumericEquals'));

const graph = { StartAt: z.string(), States: z.record(z.string(), z.looseObject({ Type: z.string() })) };
const common = { Type: z.string(), Comment };
const onward = { ...common, Next: z.string().optional(), End: z.literal(true).optional() };
const goesOnward = hasOneOf('Next', 'End');
const recoverable = {
  ...onward,
  ResultPath,
  Retry: z.array(Retrier).check(wildcardComesLast).optional(),
  Catch: z.array(Catcher).check(wildcardComesLast).optional(),
};

export const MACHINE_SCHEMA: z.ZodType = z.strictObject({ ...graph, Comment, TimeoutSeconds });

export const STATE_SCHEMAS: Record<State['Type'], z.ZodType> = {
  Task: z.strictObject({ ...recoverable, Resource: z.string(), Parameters, TimeoutSeconds }).check(goesOnward),
  Map: z
    .strictObject({
      ...recoverable,
      ItemsPath: Path,
      ItemSelector: template((path) => isReferencePath(path.replace(ITEM_PATH, '$'))),
      MaxConcurrency: z.int().nonnegative().optional(),
      MaxConcurrencyPath: Path.optional(),
      ItemProcessor: z.strictObject({
        ...graph,
        ProcessorConfig: z.strictObject({ Mode: z.literal('INLINE') }).optional(),
      }),
    })
    .check(goesOnward)
    .refine(
      (map) => map.MaxConcurrency === undefined || map.MaxConcurrencyPath === undefined,
      'cannot have both MaxConcurrency and MaxConcurrencyPath',
    ),
  Choice: z.strictObject({ ...common, Choices: z.array(ChoiceRule).min(1), Default: z.string().optional() }),
  Pass: z.strictObject({ ...onward, Result: z.unknown().optional(), Parameters, ResultPath }).check(goesOnward),
  Wait: z
    .strictObject({ ...onward, Seconds: z.int().nonnegative().optional(), SecondsPath: Path.optional() })
    .check(goesOnward, hasOneOf('Seconds', 'SecondsPath')),
  Succeed: z.strictObject(common),
  Fail: z.strictObject({ ...common, Error: z.string().optional(), Cause: z.string().optional() }),
};
