// A collision engine for 2D and 3D in which nothing tunnels and energy is conserved.

import { Starter, type WasmSource } from "./load.js";
import type { Dimensions } from "./values.js";
import instantiate, { World as Native } from "./wasm/prall_js.js";
import type { World, WorldSettings } from "./world.js";

export * from "./body.js";
export type { Collision, Handler } from "./collision.js";
export * from "./errors.js";
export * from "./joint.js";
export type * from "./mover.js";
export type * from "./query.js";
export { EVENT_KINDS, type Event, type EventColumns, type Impact, type Report } from "./report.js";
export * from "./shape.js";
export type * from "./values.js";
export type * from "./world.js";
export type { WasmSource };

const starter = new Starter(instantiate, "call `await init()` before you make a world");

/** Loads the engine. By default it takes the `.wasm` file beside this one, which bundlers find too. */
export function init(source: WasmSource = new URL("./wasm/prall_js_bg.wasm", import.meta.url)): Promise<void> {
  return starter.start(source);
}

export interface WorldClass<D extends Dimensions> {
  /** An empty world at time zero, by default without gravity. */
  new (settings?: WorldSettings): World<D>;
}

/** Fails to compile unless `World` declares just the members that the WebAssembly has. */
type Same<A extends B, B extends C, C = A> = B;
type _Members = Same<keyof World, keyof Native & string>;

function worldClass<D extends Dimensions>(dimensions: D): WorldClass<D> {
  class Sized extends Native {
    constructor(settings: WorldSettings = {}) {
      starter.check();
      super(dimensions);
      this.configure(settings);
    }
  }
  return Sized as unknown as WorldClass<D>;
}

export const World2: WorldClass<2> = worldClass(2);
export type World2 = World<2>;
export const World3: WorldClass<3> = worldClass(3);
export type World3 = World<3>;
