// isomorphic-git holds whole objects in memory, and a pack of a few kilobytes can describe gigabytes of them.
import { inflateSync } from 'node:zlib';
import type { Allowance } from './allowance.ts';

const HEADER_BYTES = 12;
const ID_BYTES = 20;
const TYPE = { offsetDelta: 6, idDelta: 7 };
/** What is kept in memory for each object, and for each instruction of a delta, however small they are. */
const OVERHEAD = { object: 1000, instruction: 100 };

/** Counts each object against the allowance before it is inflated. Throws a plain error if the pack is damaged. */
export function weighPack(pack: Buffer, allowance: Allowance): void {
  const count = pack.readUInt32BE(HEADER_BYTES - 4);
  allowance.countUnpacked(count * OVERHEAD.object);
  const cursor = new Cursor(pack, HEADER_BYTES);
  for (let left = count; left > 0; left--) {
    const first = cursor.byte();
    const type = (first >> 4) & 7;
    const size = (first & 15) + (first & 128 ? 16 * cursor.number() : 0);
    allowance.countObject(size);
    if (type === TYPE.offsetDelta) cursor.number();
    if (type === TYPE.idDelta) cursor.at += ID_BYTES;
    const content = cursor.inflate(size);
    if (type === TYPE.offsetDelta || type === TYPE.idDelta) allowance.countObject(weighDelta(content));
    allowance.checkTime();
  }
}

function weighDelta(delta: Buffer): number {
  const cursor = new Cursor(delta, 0);
  const [, resultSize] = [cursor.number(), cursor.number()];
  let instructions = 0;
  for (; cursor.at < delta.length; instructions++) {
    const code = cursor.byte();
    // An insertion gives its length. A copy has one bit for each byte of its operands.
    if (code < 128) cursor.at += code;
    else for (let bits = code & 127; bits > 0; bits >>= 1) cursor.at += bits & 1;
  }
  return Math.max(resultSize, instructions * OVERHEAD.instruction);
}

class Cursor {
  constructor(
    private readonly bytes: Buffer,
    public at: number,
  ) {}

  byte(): number {
    return this.bytes.readUInt8(this.at++);
  }

  /** Seven bits to a byte, the lowest first. */
  number(): number {
    for (let value = 0, scale = 1; scale < 2 ** 64; scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    throw new RangeError('A number in the pack does not end.');
  }

  inflate(size: number): Buffer {
    const options = { info: true, maxOutputLength: Math.max(size, 1), chunkSize: size + 64 };
    // Node's types do not know that `info` changes the result.
    const { buffer, engine } = inflateSync(this.bytes.subarray(this.at), options) as unknown as {
      buffer: Buffer;
      engine: { bytesWritten: number };
    };
    this.at += engine.bytesWritten;
    return buffer;
  }
}
