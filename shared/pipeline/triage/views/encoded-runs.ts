// An embedded image or the like costs thousands of tokens, and no model can read it.
import { isUtf8 } from 'node:buffer';
import { digest } from '../../../core/base/hash.ts';
import { grouped } from '../../../core/base/text.ts';
import type { Hunk } from '../../../core/diff/file-diff.ts';

const LEAST_CHARS = 500;
const BASE64 = /[A-Za-z0-9+/=_-]+/g;
const OUTLINE = /[\d\s.,MLHVCSQTAZmlhvcsqtaze-]+/g;

export const LEFT_OUT = '[left out: ';

export function withoutEncodedRuns(path: string, hunks: Hunk[]): Hunk[] {
  const shorten = (line: string): string => {
    if (line.length <= LEAST_CHARS) return line;
    // Encoders break their output into lines, which a drawing program then escapes.
    const text = line
      .slice(1)
      .replace(/(?<=[A-Za-z0-9+/]{60})(?:&#(?:10|xA);|\\n| )(?=[A-Za-z0-9+/=]{4})/g, (gap) =>
        line.includes(';base64,') ? '' : gap,
      );
    const short = text.replace(BASE64, describeEncoded);
    return line[0] + (path.endsWith('.svg') ? short.replace(OUTLINE, describeOutline) : short);
  };
  return hunks.map((hunk) =>
    hunk.lines.some((line) => line.length > LEAST_CHARS) ? { ...hunk, lines: hunk.lines.map(shorten) } : hunk,
  );
}

/** The digest shows whether a run changed. That it holds text is a reason to ask what the code does with it. */
function describeEncoded(run: string): string {
  if (run.length < LEAST_CHARS || !/[A-Za-z]/.test(run)) return run;
  const isText = isUtf8(Buffer.from(run, /^[\da-f]+$/i.test(run) ? 'hex' : 'base64'));
  return `${LEFT_OUT}${grouped(run.length)} characters of encoded ${isText ? 'text' : 'bytes'}, digest ${digest(run, 8)}]`;
}

function describeOutline(run: string): string {
  return run.length < LEAST_CHARS
    ? run
    : `${LEFT_OUT}${grouped(run.length)} characters of coordinates, digest ${digest(run, 8)}]`;
}
