import { z } from 'zod';
import type { ModelReply } from '../../../contracts/model/model.ts';

const Fields = z.record(z.string(), z.unknown());
const Shape = z.object({ required: z.array(z.string()), properties: Fields, items: z.unknown() }).partial();

/** Whether a server that enforced the schema could not have sent this. Some, such as llama.cpp's, drop it in silence. */
export function ignoredSchema({ stop, text }: ModelReply, schema: unknown): boolean {
  if (stop === 'cut_off') return /^\s*[^\s{]/.test(text);
  if (stop !== 'answered') return false;
  try {
    return !hasRequiredFields(JSON.parse(text), schema);
  } catch {
    return true;
  }
}

/** A model that has not seen the schema may write JSON, but it guesses at the names. */
function hasRequiredFields(value: unknown, schema: unknown): boolean {
  const { required = [], properties = {}, items } = Shape.safeParse(schema).data ?? {};
  if (items) return Array.isArray(value) && value.every((item) => hasRequiredFields(item, items));
  const fields = Fields.safeParse(value).data ?? {};
  return required.every((name) => name in fields && hasRequiredFields(fields[name], properties[name]));
}
