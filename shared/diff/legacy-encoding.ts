import chardet from 'chardet';
import iconv from 'iconv-lite';
import { type Decoder, isAscii } from './decode.ts';

const SAMPLE_BYTES = 16_384;
/** chardet gives 10 to every multi-byte encoding that merely fits, and more only when common characters show. */
const MIN_CONFIDENCE = 30;
const MIN_LEAD = 15;

const WESTERN_LETTER = 'À-ÏÑ-ÖØ-Üß-ïñ-öø-üÿŒœ';
/** Accents within words, and lone signs. Text in another script, read as Windows-1252, has long runs instead. */
const WESTERN = new RegExp(
  [
    `(?<=[A-Za-z])[${WESTERN_LETTER}’]{1,3}(?![^\\0-\\x7f…”»])`,
    `(?<![^\\0-\\x7f“«¡¿])[${WESTERN_LETTER}]{1,2}(?=[A-Za-z])`,
    `(?<![^\\0-\\x7f])[${WESTERN_LETTER}©®™°§µ·×€–—‘’\xa0](?![^\\0-\\x7f])`,
    '(?<![A-Za-z\\x80-\\uffff])[¡¿«“£¥±²³½ºª]',
    '[»”…²ºª](?![A-Za-z\\x80-\\uffff])',
  ].join('|'),
  'g',
);

/** A wrong guess would show a reviewer text that is not there, so too little evidence gives undefined. */
export function detectLegacyDecoder(bytes: Buffer): Decoder | undefined {
  if (bytes.includes(0)) return undefined;
  const sample = sampleOf(bytes);
  const encoding = confidentGuess(sample) ?? guessFromShape(sample);
  return encoding === undefined ? undefined : (part) => decodeStrictly(part, encoding);
}

/** Only the stretches around non-ASCII bytes, as the code between them makes every file look English. */
function sampleOf(bytes: Buffer): Buffer {
  const stretches: string[] = [];
  let size = 0;
  for (const line of bytes.toString('latin1').split('\n')) {
    if (isAscii(line)) continue;
    const words = line.split(' ');
    const stretch = words
      .slice(
        words.findIndex((word) => !isAscii(word)),
        words.findLastIndex((word) => !isAscii(word)) + 1,
      )
      .join(' ');
    stretches.push(stretch);
    size += stretch.length;
    if (size > SAMPLE_BYTES) break;
  }
  return Buffer.from(` ${stretches.join(' ')} `, 'latin1');
}

function confidentGuess(sample: Buffer): string | undefined {
  const [best, next] = chardet
    .analyse(sample)
    .filter(({ name }) => !name.startsWith('UTF') && decodeStrictly(sample, name) !== undefined);
  if (!best || best.confidence < MIN_CONFIDENCE) return undefined;
  const rival = next && decodeStrictly(sample, next.name) !== decodeStrictly(sample, best.name) ? next.confidence : 0;
  return best.confidence - rival >= MIN_LEAD ? best.name : undefined;
}

/** Statistics need a paragraph, and source code often has one word. */
function guessFromShape(sample: Buffer): string | undefined {
  if (/[ぁ-んァ-ヶ]{2}/.test(decodeStrictly(sample, 'shift_jis') ?? '')) return 'shift_jis';
  const western = decodeStrictly(sample, 'windows-1252');
  return western !== undefined && !/[\x80-\uffff]/.test(western.replace(WESTERN, '')) ? 'windows-1252' : undefined;
}

function decodeStrictly(bytes: Buffer, encoding: string): string | undefined {
  if (!iconv.encodingExists(encoding)) return undefined;
  const text = iconv.decode(bytes, encoding);
  return /[\x80-\x9f\ufffd]/.test(text) ? undefined : text;
}
