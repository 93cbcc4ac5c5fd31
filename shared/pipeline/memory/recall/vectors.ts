/** A direction in one byte a dimension, which moves a cosine by less than 0.01. */
export interface Vector {
  values: Int8Array;
  length: number;
}

export function quantize(numbers: number[]): Vector {
  const largest = numbers.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  return measured(Int8Array.from(numbers, (value) => Math.round((value / largest) * 127)));
}

export function encodeVector({ values }: Vector): string {
  return Buffer.from(values.buffer, values.byteOffset, values.length).toString('base64');
}

export function decodeVector(text: string): Vector {
  const bytes = Buffer.from(text, 'base64');
  return measured(new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length));
}

/** Undefined for vectors of different sizes, which a server gives when one name comes to mean another model. */
export function cosine(a: Vector, b: Vector): number | undefined {
  if (a.values.length !== b.values.length) return undefined;
  return dot(a.values, b.values) / (a.length * b.length || 1);
}

function measured(values: Int8Array): Vector {
  return { values, length: Math.sqrt(dot(values, values)) };
}

/** Four dimensions at a time, as this loop is nearly all of a search's time. */
function dot(a: Int8Array, b: Int8Array): number {
  const size = a.length | 0;
  let [sum, at] = [0, 0];
  for (; at + 4 <= size; at += 4) {
    const first = Math.imul(a[at] as number, b[at] as number) + Math.imul(a[at + 1] as number, b[at + 1] as number);
    const second =
      Math.imul(a[at + 2] as number, b[at + 2] as number) + Math.imul(a[at + 3] as number, b[at + 3] as number);
    sum = (sum + first + second) | 0;
  }
  for (; at < size; at++) sum += Math.imul(a[at] as number, b[at] as number);
  return sum;
}
