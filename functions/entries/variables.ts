import { WinnowError } from '../../shared/core/base/errors.ts';

/** A variable that is empty counts as unset. */
export function optionalVariable(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}

/** Each function is given only the variables that it uses, so one is read only when it is needed. */
export function requiredVariable(name: string): string {
  const value = optionalVariable(name);
  if (value) return value;
  throw new WinnowError('invalid_environment', `${name} is not set on this function. Deploy the stack again.`);
}
