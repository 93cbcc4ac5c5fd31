import { secretNamed } from './names.ts';
import { maskOnly, type Secret } from './secret.ts';

const TABLE = /\.[ct]sv$/i;
const FIELD = /"(?:[^"\n]|"")*"|[^,;\t\r\n"]+|[,;\t\n]/g;
const MAX_HEADER_CHARS = 10_000;

/** The values in a table's columns whose heading names a secret. */
export function findColumnValues(path: string, text: string): Secret[] {
  if (!TABLE.test(path)) return [];
  const [header = ''] = text.slice(0, MAX_HEADER_CHARS).trimStart().split('\n', 1);
  const isSecret = header.split(/[,;\t]/).map((name) => Boolean(secretNamed(name.replace(/["\r]/g, '').trim())));
  if (!isSecret.includes(true)) return [];
  const secrets: Secret[] = [];
  const bodyStart = text.indexOf(header) + header.length;
  let column = 0;
  for (const { 0: field, index } of text.matchAll(FIELD)) {
    if (field === '\n') column = 0;
    else if (/^[,;\t]$/.test(field)) column++;
    else if (isSecret[column] && index > bodyStart) secrets.push(maskOnly(index, index + field.length));
  }
  return secrets;
}
