import { clip } from '../../core/base/text.ts';
import { maskText } from '../../core/secrets/mask.ts';

export const MAX_TITLE_CHARS = 200;
export const MAX_BODY_CHARS = 2000;

/** Model text, made fit to store and show. */
export async function tidy(text: string, maxChars: number): Promise<string> {
  return clip(await maskText('', text.trim()), maxChars);
}
