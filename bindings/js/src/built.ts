// Remembers which shapes the WebAssembly has built, so that many bodies share one, and frees it with its description.

import { nativeOf } from "./engines.js";

const numbers = { 2: new WeakMap<object, number>(), 3: new WeakMap<object, number>() };
const collector = new FinalizationRegistry<[2 | 3, number]>(([dimensions, number]) =>
  nativeOf(dimensions).forgetShape(number),
);
let count = 0;

export function builtAs(shape: object, dimensions: 2 | 3): number | undefined {
  return numbers[dimensions].get(shape);
}

/** The number under which to keep a shape; none if its description could still change. */
export function keep(shape: object, dimensions: 2 | 3): number | undefined {
  if (!Object.isFrozen(shape)) return undefined;
  numbers[dimensions].set(shape, ++count);
  collector.register(shape, [dimensions, count]);
  return count;
}
