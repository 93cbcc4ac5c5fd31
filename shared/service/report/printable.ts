/** Control characters, other than tab and line feed; those that reorder or break lines; and invisible tag letters. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

function unicodeEscape(character: string): string {
  // By UTF-16 unit, as JSON has it.
  return character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Text from a user, a file or a model, with whatever could command a terminal spelled out instead. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, unicodeEscape);
}

/** As `printable`, for a place where a line break could pass for a line of the report. */
export function printableLine(text: string): string {
  return printable(text).replaceAll('\n', '\\n').replaceAll('\t', '\\t');
}
