// Work on arrays that the WebAssembly calls for, since one call is cheaper than one for each number.

import { PrallError } from "./errors.js";

/** The list itself, if it is an array or a typed array that holds only numbers. */
export function numbersOf(list: unknown): ArrayLike<number> | undefined {
  if (ArrayBuffer.isView(list)) {
    const holdsOthers = list instanceof DataView || list instanceof BigInt64Array || list instanceof BigUint64Array;
    return holdsOthers ? undefined : (list as Float64Array);
  }
  if (!Array.isArray(list)) return undefined;
  for (const item of list) if (typeof item !== "number") return undefined;
  return list;
}

/** The numbers in a row, if it is a list of rows of `width` numbers. */
export function numbersOfRows(rows: unknown, width: number): Float64Array | undefined {
  if (!Array.isArray(rows)) return undefined;
  const numbers = new Float64Array(rows.length * width);
  for (let index = 0; index < rows.length; index++) {
    const row = numbersOf(rows[index]);
    if (row?.length !== width) return undefined;
    numbers.set(row, index * width);
  }
  return numbers;
}

export function vector(width: number, x: number, y: number, z: number, w: number): number[] {
  if (width === 2) return [x, y];
  return width === 3 ? [x, y, z] : [x, y, z, w];
}

/** Rows of `width` numbers; with a width of 0, a flat array. */
export function nested(numbers: Float64Array, width: number): number[] | number[][] {
  if (width === 0) return Array.from(numbers);
  const row = (_: unknown, index: number) => Array.from(numbers.subarray(index * width, (index + 1) * width));
  return Array.from({ length: numbers.length / width }, row);
}

/** Copies `numbers`, which lie in the WebAssembly's memory, to the caller's array or to a new one. */
export function filled(into: unknown, numbers: Float64Array): Float32Array | Float64Array {
  if (into === undefined) return numbers.slice();
  if (!(into instanceof Float64Array || into instanceof Float32Array)) {
    throw new PrallError(`\`into\` must be a Float32Array or a Float64Array, but is ${abridged(into)}`);
  }
  if (into.length < numbers.length) {
    throw new PrallError(`\`into\` must have room for ${numbers.length} numbers, but has ${into.length}`);
  }
  into.set(numbers);
  return into;
}

const LONGEST_QUOTE = 60;

/** A refused value, for the error's message. */
export function abridged(value: unknown): string {
  let text: string;
  try {
    const isData = typeof value === "object" || typeof value === "string";
    text = isData ? JSON.stringify(value) : String(value);
  } catch {
    text = "an object";
  }
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
}
