import { maskOnly, type Secret } from './secret.ts';

const ARMOUR = /-----(BEGIN|END) ([A-Z0-9 ]{1,40})-----/g;
const MAX_KEY_CHARS = 16_000;
const MIN_RUN = 40;
/** The first branch keeps the `n` of an escaped line break out of the run. */
const RUN = /\\[nr]|[A-Za-z0-9+/=]+/g;
/** A line as PEM and OpenSSH wrap them, bare or as a string in source code. */
const BODY_LINE = /^([ \t"'#]{0,40})([A-Za-z0-9+/=]{60,76})(?:\\r)?(?:\\n)?[ "',+;\\]{0,8}\r?(?:\n|$)/gm;
/** The shorter line that ends a body. */
const LAST_LINE = /([ \t"'#]{0,40})((?:[A-Za-z0-9+/=]{4}){1,18})(?:\\r)?(?:\\n)?[ "',+;\\]{0,8}(?:\r?\n|$)/y;
const PUBLIC_OPENING = /-----BEGIN [A-Z ]{0,20}(?:CERTIFICATE|PUBLIC KEY)-----[^A-Za-z]{0,4}n?[^A-Za-z]{0,60}$/;

/** Only encoded runs are masked, never a whole region: armour lines around code must not hide it from review. */
export function findKeyBlocks(text: string): Secret[] {
  return [...findArmouredKeys(text), ...findLooseBodies(text)];
}

function isEncoded(run: string): boolean {
  return /[a-z]/.test(run) && /[A-Z]/.test(run) && /[\d+]/.test(run);
}

function findArmouredKeys(text: string): Secret[] {
  const secrets: Secret[] = [];
  const armours = [...text.matchAll(ARMOUR)];
  for (const [position, armour] of armours.entries()) {
    if (armour[1] !== 'BEGIN' || !armour[2]?.includes('PRIVATE KEY')) continue;
    const from = armour.index + armour[0].length;
    const next = armours[position + 1];
    const region = text.slice(from, Math.min(next?.index ?? text.length, from + MAX_KEY_CHARS));
    const runs = [...region.matchAll(RUN)].filter(([run]) => run[0] !== '\\' && run !== '+');
    const body = runs.filter(([run]) => run.length >= MIN_RUN && (next?.[1] === 'END' || isEncoded(run)));
    const last = body.at(-1);
    if (!last) continue;
    // A short last line, and PGP's checksum.
    const tail = next?.[1] === 'END' ? runs.slice(runs.indexOf(last) + 1) : [];
    const size = body.reduce((sum, [run]) => sum + run.length, 0);
    const severity = size >= 60 && body.some(([run]) => isEncoded(run)) ? 'critical' : null;
    for (const { 0: run, index } of tail.length <= 2 ? [...body, ...tail] : body) {
      secrets.push({ start: from + index, end: from + index + run.length, kind: 'Private key', severity });
    }
  }
  return secrets;
}

/** A hunk or a range of lines can show the middle of a key with neither BEGIN nor END. */
function findLooseBodies(text: string): Secret[] {
  const blocks: Array<{ start: number; end: number; isBare: boolean; lines: Secret[] }> = [];
  for (const { 0: line, 1: prefix = '', 2: run = '', index } of text.matchAll(BODY_LINE)) {
    let block = blocks.at(-1);
    if (block?.end !== index) {
      if (!isEncoded(run)) continue;
      block = { start: index, end: index, isBare: prefix.trim() === '', lines: [] };
      blocks.push(block);
    }
    block.end = index + line.length;
    block.lines.push(maskOnly(index + prefix.length, index + prefix.length + run.length));
  }
  return blocks.flatMap(({ start, end, isBare, lines }) => {
    if (lines.length === 1 && !isBare) return [];
    if (PUBLIC_OPENING.test(text.slice(Math.max(0, start - 120), start))) return [];
    const tails: Secret[] = [];
    // A diff can show the old last line and the new one.
    LAST_LINE.lastIndex = end;
    for (let match = LAST_LINE.exec(text); match && tails.length < 2; match = LAST_LINE.exec(text)) {
      const { 1: prefix = '', 2: run = '', index } = match;
      if (/^[a-z]+$/.test(run)) break;
      tails.push(maskOnly(index + prefix.length, index + prefix.length + run.length));
    }
    return [...lines, ...tails];
  });
}
