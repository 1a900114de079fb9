import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { init, World2, World3 } from "prall";

await init();

/** The checkout. The tests may run elsewhere, against an installed package. */
export const ROOT = process.env.PRALL_ROOT ?? join(import.meta.dirname, "../../..");

/** @type {(actual: number | ArrayLike<number> | undefined, expected: number | number[], tolerance?: number) => void} */
export function assertNear(actual, expected, tolerance = 1e-9) {
  const [got, wanted] = [typeof actual === "number" ? [actual] : Array.from(actual ?? []), [expected].flat()];
  const isNear =
    got.length === wanted.length && got.every((value, axis) => Math.abs(value - wanted[axis]) <= tolerance);
  assert.ok(isNear, `${got}, not ${wanted}`);
}

/**
 * A test in 2D and in 3D. `v` makes a vector of the world's dimensions.
 * @type {(name: string, body: (world: import("prall").World, v: (x?: number, y?: number) => number[]) => void) => void}
 */
export function inBoth(name, body) {
  test(`${name}, in 2D`, () => body(new World2(), (x = 0, y = 0) => [x, y]));
  test(`${name}, in 3D`, () => body(new World3(), (x = 0, y = 0) => [x, y, 0]));
}

/** @type {(world: import("prall").World, seconds: number) => void} */
export function run(world, seconds) {
  for (let step = 0; step < Math.round(60 * seconds); step++) world.step(1 / 60);
}
