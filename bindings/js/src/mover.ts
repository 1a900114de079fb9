// The character mover.

import type { Filter } from "./query.js";
import type { BodyId, Dimensions, Vector, VectorLike } from "./values.js";

/** The rules by which a character moves. */
export interface Mover {
  /** Default +y. */
  up?: VectorLike;
  /** The gap kept from every surface. Default 0. */
  skin?: number;
  /** The steepest slope that is ground. Default π/4. */
  maxSlope?: number;
  /** The highest ledge that a character on the ground walks onto. Default 0. */
  stepHeight?: number;
  /** The deepest drop that a character on the ground follows. Default 0. */
  snap?: number;
  /** The length of the coming step, during which platforms carry and push the character. Default 0. */
  ride?: number;
  /** The heaviest dynamic body that `drive` pushes. Default: any. */
  maxPushMass?: number;
  /** The force with which `drive` presses on dynamic ground. Default 0. */
  weight?: number;
  /** The greatest force with which `drive` pushes. It needs `ride`. Default: any. */
  strength?: number;
  /** There is no ground: for games seen from above, and for flying. */
  floats?: boolean;
  /** One-way surfaces let the character through from every side. */
  drops?: boolean;
  /** What it collides with. */
  filter?: Filter;
  /** The character's velocity. The answer tells what is left of it. */
  velocity?: VectorLike;
}

/** A surface that a character ran into, or stands on. */
export interface SlideHit<D extends Dimensions> {
  body: BodyId;
  part: number;
  point: Vector<D>;
  /** From the surface to the character. */
  normal: Vector<D>;
  /** Where the character was then. */
  position: Vector<D>;
}

/** Where a character got, and what it met. */
export interface Slide<D extends Dimensions> {
  position: Vector<D>;
  /** What is left of the mover's `velocity`: the ground stops a fall, a ceiling a jump and a wall a run. */
  velocity: Vector<D>;
  isGrounded: boolean;
  ground: SlideHit<D> | undefined;
  /** In order. */
  hits: SlideHit<D>[];
  /** The start, each bend and the end of the way. */
  path: Vector<D>[];
  /** The part of the movement that platforms gave. */
  carried: Vector<D>;
  /** Whether it ends in an overlap for want of room, as under a press. */
  isStuck: boolean;
  /** Whether it met so many surfaces in one spot that it gave up part of the move. */
  isCutShort: boolean;
}
