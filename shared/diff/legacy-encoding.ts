import chardet from 'chardet';
import iconv from 'iconv-lite';
import { type Decoder, isAscii } from './decode.ts';

const MAX_SAMPLE_BYTES = 16_384;
const MULTI_BYTE = new Set(['Shift_JIS', 'Big5', 'EUC-JP', 'EUC-KR', 'GB18030']);
/** chardet gives 10 to every multi-byte encoding that merely fits, and more only when common characters show. */
const MIN_CONFIDENCE = 30;
const MIN_LEAD = 15;
/** On fewer bytes, chardet is often sure of a wrong single-byte encoding. */
const MIN_SINGLE_BYTE_SAMPLE = 60;

const ACCENTED = '[À-ÏÑ-ÖØ-Üß-ïñ-öø-üÿŒœ]';
const SIGN = '[©®™°§µ·×€£¥±–—…¡¿«»“”‘’\xa0]';
/** A word with a few accents, or a lone sign. Another script, read as Windows-1252, has long mixed runs instead. */
const WESTERN_WORD = new RegExp(
  `^(?:(?:[“‘«¡¿]|[°µ](?=[@-~]))?${ACCENTED}{0,2}(?:[@-~]+(?:[’–—\xa0]?${ACCENTED}{1,3}|[’–—\xa0])){0,8}[@-~]*[”’»…®™°²ºª]?|“?${SIGN}”?)$`,
);

/** A wrong guess would show a reviewer text that is not there, so too little evidence gives undefined. */
export function detectLegacyDecoder(bytes: Buffer): Decoder | undefined {
  if (bytes.includes(0)) return undefined;
  const sample = sampleOf(bytes);
  const encoding = guessFromStatistics(sample) ?? guessFromShape(sample);
  return encoding === undefined ? undefined : (part) => decodeStrictly(part, encoding);
}

/** Only the distinct words that are not ASCII, as the code between them makes every file look English. */
function sampleOf(bytes: Buffer): Buffer {
  const words = new Set<string>();
  let size = 0;
  // The second byte of a character may be anything from `@` up.
  for (const [word] of bytes.toString('latin1').matchAll(/[@-\xff]+/g)) {
    if (isAscii(word) || words.has(word)) continue;
    words.add(word);
    size += word.length;
    if (size > MAX_SAMPLE_BYTES) break;
  }
  return Buffer.from(` ${[...words].join(' ')} `, 'latin1');
}

function guessFromStatistics(sample: Buffer): string | undefined {
  const readings = chardet
    .analyse(sample)
    .filter(({ name }) => MULTI_BYTE.has(name) || (sample.length >= MIN_SINGLE_BYTE_SAMPLE && !name.startsWith('UTF')))
    .map(({ name, confidence }) => ({ name, confidence, text: decodeStrictly(sample, name) }))
    .filter(({ text }) => text !== undefined);
  const [best] = readings;
  if (!best || best.confidence < MIN_CONFIDENCE) return undefined;
  const rival = readings.find(({ text }) => text !== best.text)?.confidence ?? 0;
  return best.confidence - rival >= MIN_LEAD ? best.name : undefined;
}

/** Statistics need a paragraph, and source code often has one word. */
function guessFromShape(sample: Buffer): string | undefined {
  if (/[ぁ-んァ-ヶ]{2}/.test(decodeStrictly(sample, 'shift_jis') ?? '')) return 'shift_jis';
  const words = decodeStrictly(sample, 'windows-1252')?.slice(1, -1).split(' ');
  if (!words?.every((word) => word.length <= 100 && WESTERN_WORD.test(word))) return undefined;
  // Accented letters alone could as well be a short word of another script.
  return words.some((word) => /[^À-ÿ]/.test(word)) ? 'windows-1252' : undefined;
}

function decodeStrictly(bytes: Buffer, encoding: string): string | undefined {
  if (!iconv.encodingExists(encoding)) return undefined;
  const text = iconv.decode(bytes, encoding);
  return /[\x80-\x9f\ufffd]/.test(text) ? undefined : text;
}
