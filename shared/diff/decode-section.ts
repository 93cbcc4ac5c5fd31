import { isUtf8 } from 'node:buffer';
import { type Decoder, decodePath, decodeUtf8, isAscii, legacyDecoderFor } from './decode.ts';
import type { FileDiff, Hunk } from './file-diff.ts';
import { NO_NEWLINE, type Section } from './section.ts';

export async function decodeSection(section: Section): Promise<FileDiff> {
  const { path, oldPath, status, oldMode, newMode, content, additions, deletions } = section;
  const hunks = await decodeHunks(section.hunks);
  const largeHunks = section.largeHunks && (await decodeHunks(section.largeHunks));
  const blob = status === 'deleted' ? section.oldBlob : section.newBlob;
  return {
    ...(blob && { blob }),
    ...(largeHunks && { largeHunks }),
    path: decodePath(path),
    oldPath: oldPath === null ? null : decodePath(oldPath),
    status,
    oldMode,
    newMode,
    content: hunks ? content : 'undecodable',
    additions,
    deletions,
    hunks: hunks ?? [],
  };
}

async function decodeHunks(hunks: Hunk[]): Promise<Hunk[] | undefined> {
  if (hunks.every(isPlain)) return hunks;
  const foreign = hunks.flatMap(({ lines }) => lines.filter((line) => !isAscii(line)));
  // The sides are judged apart, because a change may convert the file to another encoding.
  const oldIsUtf8 = isUtf8(textOf(foreign.filter((line) => line[0] !== '+')));
  const newIsUtf8 = isUtf8(textOf(foreign.filter((line) => line[0] !== '-')));
  const inUtf8 = (line: string): boolean => (line[0] !== '+' && oldIsUtf8) || (line[0] !== '-' && newIsUtf8);
  const legacyLines = foreign.filter((line) => !inUtf8(line));
  const legacy = legacyLines.length > 0 ? await legacyDecoderFor(textOf(legacyLines)) : undefined;

  const decoded: Hunk[] = [];
  for (const hunk of hunks) {
    const lines: string[] = [];
    for (const raw of hunk.lines) {
      const line = decode(raw.endsWith(NO_NEWLINE) ? raw.slice(0, -1) : raw, inUtf8(raw) ? decodeUtf8 : legacy);
      if (line === undefined) return undefined;
      lines.push(line);
    }
    decoded.push({ ...hunk, heading: decode(hunk.heading, legacy ?? decodeUtf8) ?? '', lines });
  }
  return decoded;
}

function isPlain({ heading, lines }: Hunk): boolean {
  const text = heading + lines.join('');
  return isAscii(text) && !text.includes(NO_NEWLINE);
}

function textOf(lines: string[]): Buffer {
  return Buffer.from(lines.map((line) => line.slice(1)).join('\n'), 'latin1');
}

function decode(raw: string, decoder: Decoder | undefined): string | undefined {
  return isAscii(raw) ? raw : decoder?.(Buffer.from(raw, 'latin1'));
}
