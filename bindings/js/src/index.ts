// A collision engine for 2D and 3D in which nothing tunnels and energy is conserved.

export * from "./body.js";
export type { Collision, Handler } from "./collision.js";
export { init, type WorldClass } from "./engines.js";
export * from "./errors.js";
export * from "./joint.js";
export type { WasmSource } from "./load.js";
export type * from "./mover.js";
export type * from "./query.js";
export { EVENT_KINDS, type Event, type EventColumns, type Impact, type Report } from "./report.js";
export * from "./shape.js";
export type * from "./values.js";
export type * from "./world.js";
export { World2 } from "./world2.js";
export { World3 } from "./world3.js";
