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

function dot(a: Int8Array, b: Int8Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}
