// Level files as named bodies and joints: Tiled, LDtk, SVG, glTF, OBJ and STL. Its WebAssembly is loaded only where it is used.

import type { Body, BodyOptions, Motion } from "./body.js";
import { PrallError } from "./errors.js";
import type { Joint } from "./joint.js";
import { address, bytesAt, Starter, type WasmSource } from "./load.js";
import type { BodyId, Dimensions, JointId } from "./values.js";
import instantiate, { read } from "./wasm/prall_levels.js";
import type { World } from "./world.js";

/** Options of a body for whatever has one of the names or classes in `match`, or else for everything. */
export type Rule = Pick<BodyOptions, RuleOption> & {
  match?: string | string[];
  motion?: Motion;
  /** False leaves it out. True makes a tile without collision shapes solid. */
  collides?: boolean;
  /** True blocks from above. */
  oneWay?: boolean | number[];
  /** Names of layers, which `Level.layers` turns into bits. */
  layers?: string[];
  hits?: string[];
};

type RuleOption =
  | ("material" | "density" | "mass" | "restitution" | "friction" | "combine" | "frictionCombine" | "rollingFriction")
  | ("surfaceVelocity" | "sensor" | "damping" | "spinDamping" | "gravityScale" | "lockRotation");

export interface LevelOptions {
  /** Names and classes to take; `*` is a wildcard. Default: all. */
  only?: string[];
  except?: string[];
  /** Fills the closed outlines of an SVG. */
  solid?: boolean;
  /** Makes tiles without collision shapes solid. */
  cells?: boolean;
  /** A factor, or one for each axis. `[1, -1]` turns a 2D file's y up. */
  scale?: number | number[];
  rotation?: number | number[];
  position?: number[];
  /** They beat the file's own properties, and a later rule beats an earlier one. */
  rules?: Rule[];
  /** A folder, relative to the file, in which it may keep glTF buffers. */
  root?: string;
}

interface Named {
  /** Its own name, or else its class, or else its layer's name. A second body `coin` is `coin_2`. */
  name: string;
  class: string;
  properties: Record<string, unknown>;
}

/** A level as plain data. It can be added to many worlds. */
export interface Level {
  dimensions: Dimensions;
  bodies: (Named & { body: Body })[];
  /** Only glTF has any. `a` and `b` are the names of bodies, and `null` is the world. */
  joints: { name: string; a: string; b: string | null; joint: Omit<Joint, "a" | "b"> }[];
  /** Spawn points and other places. */
  markers: (Named & { position: number[] })[];
  /** The name of each bit of the bodies' `layers` and `hits`, from the lowest. */
  layers: string[];
  /** What was left out or assumed. */
  warnings: string[];
}

const starter = new Starter(instantiate, "call `await initLevels()` before `readLevel`");

/** Loads the readers. `loadLevel` does so by itself. */
export function initLevels(
  source: WasmSource = new URL("./wasm/prall_levels_bg.wasm", import.meta.url),
): Promise<void> {
  return starter.start(source);
}

/** The options as the keys of a scene's `level`. */
function keysOf({ rules = [], ...options }: LevelOptions): string {
  const snakeCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const keys = (rule: Rule) =>
    Object.fromEntries(Object.entries(rule).map(([name, value]) => [snakeCase(name), value]));
  return JSON.stringify({ ...options, rule: rules.map(keys) }, (name, value) => {
    // JSON would make it `null`, which stands for the default.
    if (typeof value === "number" && !Number.isFinite(value)) throw new PrallError(`\`${name}\` must be finite`);
    return value;
  });
}

/** The level in the first of the files, or the paths of the side files that are missing. */
function attempt(files: Map<string, Uint8Array>, options: LevelOptions): Level | string[] {
  starter.check();
  return read([...files.keys()], [...files.values()], keysOf(options));
}

/** Reads the level at `path` among files that are in memory, by their paths. */
export function readLevel(path: string, files: Record<string, Uint8Array | string>, options: LevelOptions = {}): Level {
  const bytes = (name: string): [string, Uint8Array] => {
    const content = files[name];
    if (content instanceof Uint8Array) return [name, content];
    if (typeof content === "string") return [name, new TextEncoder().encode(content)];
    throw new PrallError(`\`files\` must have text or a Uint8Array for ${name}`);
  };
  const level = attempt(new Map([path, ...Object.keys(files)].map(bytes)), options);
  if (Array.isArray(level)) throw new PrallError(`${path} also needs ${level.join(", ")}`);
  return level;
}

/** Fetches and reads a level, with the side files that it names, such as tilesets. In Node it may be a path. */
export async function loadLevel(place: string | URL, options: LevelOptions = {}): Promise<Level> {
  const url = address(place);
  const [main] = await Promise.all([bytesAt(url), initLevels()]);
  const files = new Map([[url.pathname.slice(url.pathname.lastIndexOf("/") + 1), main]]);
  for (;;) {
    const level = attempt(files, options);
    if (!Array.isArray(level)) return level;
    if (level.every((path) => files.has(path))) throw new PrallError(`cannot read ${level.join(", ")}`);
    for (const path of level) {
      files.set(path, await bytesAt(new URL(`./${path.split("/").map(encodeURIComponent).join("/")}`, url)));
    }
  }
}

/** The handles of a level's bodies by their names. */
export interface AddedLevel extends Map<string, BodyId> {
  /** The same for its joints. */
  joints: Map<string, JointId>;
}

/** Adds a level's bodies and joints to a world, all or none. */
export function addLevel<D extends Dimensions>(world: World<D>, level: Level): AddedLevel {
  if (level.dimensions !== world.dimensions) {
    throw new PrallError(`\`level\` is in ${level.dimensions}D, but the world is in ${world.dimensions}D`);
  }
  const added: [string, BodyId][] = [];
  try {
    for (const { name, body } of level.bodies) added.push([name, world.add(body as Body<D>)]);
    const [bodies, joints] = [new Map(added), new Map<string, JointId>()];
    const handle = (name: string): BodyId => {
      const body = bodies.get(name);
      if (body === undefined) throw new PrallError(`\`level\` has a joint on ${name}, but no body of that name`);
      return body;
    };
    for (const { name, a, b, joint } of level.joints) {
      joints.set(name, world.addJoint({ ...joint, a: handle(a), b: b === null ? null : handle(b) }));
    }
    return Object.assign(bodies, { joints });
  } catch (error) {
    // Their joints go with them.
    for (const [, body] of added) world.remove(body);
    throw error;
  }
}
