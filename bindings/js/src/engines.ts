// The WebAssembly of each dimension. A dimension is known here only if its module, `world2.ts` or `world3.ts`, has run.
// A bundler drops the one whose class is not imported, and so `init` loads only what the game uses.

import { PrallError } from "./errors.js";
import { Starter, type WasmSource } from "./load.js";
import type { Dimensions } from "./values.js";
import type * as Planar from "./wasm/prall_2d.js";
import type { World, WorldSettings } from "./world.js";

/** @internal It is the same in 3D. */
export type Native = typeof Planar;

const engines = new Map<Dimensions, { native: Native; starter: Starter; file: () => URL }>();

function engine(dimensions: Dimensions) {
  const known = engines.get(dimensions);
  if (known) return known;
  throw new PrallError(`\`dimensions\` must be those of an imported World2 or World3, but is ${String(dimensions)}`);
}

/** @internal */
export const nativeOf = (dimensions: Dimensions): Native => engine(dimensions).native;

/**
 * Loads the engine: that of the `dimensions`, or else those of the worlds that the program imports. By default it takes
 * the `.wasm` files beside this one, which bundlers find too.
 */
export async function init(dimensions?: Dimensions, source?: WasmSource): Promise<void> {
  if (dimensions === undefined && source !== undefined) throw new PrallError("`source` needs its `dimensions`");
  const wanted = dimensions === undefined ? [...engines.values()] : [engine(dimensions)];
  await Promise.all(wanted.map(({ starter, file }) => starter.start(source ?? file())));
}

export interface WorldClass<D extends Dimensions> {
  /** An empty world at time zero, by default without gravity. */
  new (settings?: WorldSettings): World<D>;
}

/** Fails to compile unless `World` declares just the members that the WebAssembly has. */
type Same<A extends B, B extends C, C = A> = B;
type _Members = Same<keyof World, keyof Planar.World & string>;

/** @internal */
export function worldClass<D extends Dimensions>(dimensions: D, native: Native, file: () => URL): WorldClass<D> {
  const starter = new Starter(native.default, `call \`await init()\` before you make a World${dimensions}`);
  engines.set(dimensions, { native, starter, file });

  class Sized extends native.World {
    constructor(settings: WorldSettings = {}) {
      starter.check();
      super();
      this.configure(settings);
    }

    override copyFrom(other: Planar.World): void {
      if (!(other instanceof native.World)) throw new PrallError("`other` must be a world of the same dimensions");
      super.copyFrom(other);
    }
  }
  return Sized as unknown as WorldClass<D>;
}
