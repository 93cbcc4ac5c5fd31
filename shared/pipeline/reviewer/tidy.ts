import { maskText } from '../../core/secrets/mask.ts';

export const MAX_TITLE_CHARS = 200;
export const MAX_BODY_CHARS = 2000;

/** Model text, made fit to store and show. */
export async function tidy(text: string, maxChars: number): Promise<string> {
  const chars = [...(await maskText('', text.trim()))];
  return chars.length > maxChars ? `${chars.slice(0, maxChars - 1).join('')}…` : chars.join('');
}
