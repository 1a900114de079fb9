// The types and the documentation of the class that `native/src/world` implements.

import type { Body, BodyState, LastingContact } from "./body.js";
import type { Handler } from "./collision.js";
import type { Joint, JointSettings, JointState } from "./joint.js";
import type { Mover, Slide } from "./mover.js";
import type { CastHit, Distance, Filter, Nearest, Ray, RayHit, Sweep } from "./query.js";
import type { Report } from "./report.js";
import type { Shape } from "./shape.js";
import type { AngularLike, BodyId, Dimensions, JointId, Pose, Rotation, Spin, Vector, VectorLike } from "./values.js";

/** A box at whose edges the world wraps, as if it were repeated without end. Positions are told within it. */
export interface Wrap {
  min: VectorLike;
  max: VectorLike;
  /** Default: all. */
  axes?: readonly ("x" | "y" | "z")[];
}

/** Gives every dynamic body an acceleration of strength / distance² towards it. */
export interface Attractor {
  /** In the world, or in the frame of `body`. Default: the origin. */
  position?: VectorLike;
  /** Newton's G times a mass. A negative one repels. */
  strength: number;
  /** The body that carries it, and that it does not pull. */
  body?: BodyId;
}

/** What holds for a whole world. */
export interface WorldSettings {
  /** The acceleration of every dynamic body. Default: none. */
  gravity?: VectorLike;
  /** Default `null`: the world is endless. */
  wrap?: Wrap | null;
  /** Whether bodies at rest may sleep. Default true. */
  sleep?: boolean;
  /** The work that one step may spend, in impacts of two balls. Past it, bodies lose time. Default 200,000. */
  workLimit?: number;
  /** How a step keeps bodies apart. Only "predict", the default, keeps the engine's promises. */
  method?: "predict" | "correct" | "uncorrected" | "spring";
  /** The force per unit of depth under the method "spring". Default: chosen from the bodies. */
  stiffness?: number | null;
}

/** Reads a value of the `bodies`, or of all in the order of `world.bodies()`, into your array or a new one. */
export interface Column {
  (bodies?: ArrayLike<BodyId>): Float64Array;
  <Numbers extends Float32Array | Float64Array>(bodies: ArrayLike<BodyId> | undefined, into: Numbers): Numbers;
}

/** Bodies, and the time that moves them. Make one with `new World2()` or `new World3()`. */
export interface World<D extends Dimensions = Dimensions> {
  readonly dimensions: D;
  /** The sum of all steps so far. */
  readonly time: number;
  readonly gravity: Vector<D>;
  readonly wrap: Required<Wrap> | undefined;
  /** The number of bodies. */
  readonly size: number;

  /** Changes the settings that are named. */
  configure(settings: WorldSettings): void;
  /** Replaces the attractors, of which there are none at first. */
  setAttractors(attractors: readonly Attractor[]): void;
  /** Moves everything on by `dt`, and tells what happened. The handler may not use the world. */
  step(dt: number, handler?: Handler<D>): Report<D>;
  /** The kinetic, rotational and potential energy of the dynamic bodies. */
  energy(): number;
  momentum(): Vector<D>;
  /** About the origin. */
  angularMomentum(): Spin<D>;

  /** Adds a body and gives its handle. If it overlaps others, they part gently. */
  add(body: Body<D>): BodyId;
  /** Changes a body in place. It keeps its handle and its joints. `null` takes an option away. */
  edit(body: BodyId, changes: Partial<Body<D>>): void;
  /** Removes a body and its joints, and wakes what rested on it. */
  remove(body: BodyId): void;
  has(body: BodyId): boolean;
  /** Every body, fixed ones too. */
  bodies(): BodyId[];

  /** Of the shape's origin. */
  position(body: BodyId): Vector<D>;
  rotation(body: BodyId): Rotation<D>;
  velocity(body: BodyId): Vector<D>;
  spin(body: BodyId): Spin<D>;
  /** All of that and more, such as its mass and whether it sleeps. */
  state(body: BodyId): BodyState<D>;
  /** The description that would make the body again, as it is now. */
  definition(body: BodyId): Body<D>;
  /** Segments that draw the body's shape in its own frame, two points each. A plane reaches 10 by default. */
  outline(body: BodyId, planeReach?: number): Float64Array;
  /** The same as triangles, three points each. */
  triangles(body: BodyId, planeReach?: number): Float64Array;

  /** Two or three numbers for each body. */
  positions: Column;
  /** An angle for each body in 2D, and x, y, z, w in 3D. */
  rotations: Column;
  velocities: Column;
  spins: Column;

  /** Puts a body somewhere else at once, past whatever is between. Without a rotation, it keeps its own. */
  teleport(body: BodyId, pose: Pose<D>): void;
  /** Drives a kinematic body steadily to `pose` during the next step. It stops there. */
  moveTo(body: BodyId, pose: Pose<D>): void;
  /** Takes back a `moveTo` or a `drive` before the step. */
  cancelMove(body: BodyId): void;
  setVelocity(body: BodyId, velocity: VectorLike): void;
  setSpin(body: BodyId, spin: AngularLike<D>): void;
  /** Adds momentum at the centre of mass. */
  applyImpulse(body: BodyId, impulse: VectorLike): void;
  /** Adds momentum at a point of the world, which also gives spin. */
  applyImpulseAt(body: BodyId, impulse: VectorLike, point: VectorLike): void;
  /** Pushes the centre of mass throughout the next step. Forces add up. */
  applyForce(body: BodyId, force: VectorLike): void;
  applyForceAt(body: BodyId, force: VectorLike, point: VectorLike): void;
  applyTorque(body: BodyId, torque: AngularLike<D>): void;
  /** Pushes the surfaces that `centre` can see, by an impulse of `strength` per area that fades out at `radius`. */
  explode(
    centre: VectorLike,
    radius: number,
    strength: number,
    filter?: Filter,
  ): { body: BodyId; impulse: Vector<D> }[];

  /** The bodies that a moving body is in lasting contact with. */
  touching(body: BodyId): BodyId[];
  /** The points of lasting contact: all, or those of one body, which is then `b` in each. */
  contacts(body?: BodyId): LastingContact<D>[];

  /** Adds a joint and gives its handle. If its bodies are not where it wants them, they get there gently. */
  addJoint(joint: Joint): JointId;
  /** Changes the settings that are named, such as the motor. */
  editJoint(joint: JointId, changes: JointSettings): void;
  removeJoint(joint: JointId): void;
  joint(joint: JointId): JointState<D>;
  /** Every joint, broken ones too. */
  joints(): JointId[];
  /** Drives the world's end of a joint steadily to `anchor` during the next step. */
  moveAnchor(joint: JointId, anchor: VectorLike): void;

  /** The first body that the ray meets. */
  ray(ray: Ray, filter?: Filter): RayHit<D> | undefined;
  /** Every body that it meets, nearest first. */
  rayAll(ray: Ray, filter?: Filter): RayHit<D>[];
  /** Whether it meets anything: the cheapest test for a line of sight. */
  rayAny(ray: Ray, filter?: Filter): boolean;
  /** The first body that a moving shape hits within `time`. The bodies hold still. */
  cast(sweep: Sweep<D>, time: number, filter?: Filter): CastHit<D> | undefined;
  /** As `cast`, but every body keeps its present velocity and spin. */
  castAhead(sweep: Sweep<D>, time: number, filter?: Filter): CastHit<D> | undefined;
  /** Every body that the shape hits as it passes through them all, earliest first. */
  castAll(sweep: Sweep<D>, time: number, filter?: Filter): CastHit<D>[];
  /** The body that is nearest to a shape, if there is one `within` that gap. */
  nearest(shape: Shape, pose: Pose<D>, within?: number, filter?: Filter): Distance<D> | undefined;
  nearestPoint(point: VectorLike, within?: number, filter?: Filter): Nearest<D> | undefined;
  /** The bodies that have the point in or on them. */
  containing(point: VectorLike, filter?: Filter): BodyId[];
  /** The bodies that touch or overlap a shape. */
  overlapping(shape: Shape, pose: Pose<D>, filter?: Filter): BodyId[];
  /** The bodies whose shapes reach into a box. */
  inRegion(min: VectorLike, max: VectorLike, filter?: Filter): BodyId[];

  /** Where a character's convex shape gets when it tries to move `by` from `pose`. The world does not change. */
  slide(shape: Shape, pose: Pose<D>, by: VectorLike, mover?: Mover): Slide<D>;
  /** Slides a kinematic body, and sends it along that path during the next step. */
  drive(body: BodyId, by: VectorLike, mover?: Mover): Slide<D>;

  /** The whole world as bytes, which prall opens in every language and every later release. */
  snapshot(): Uint8Array;
  /** Becomes the world of a snapshot, with its handles. */
  restore(snapshot: Uint8Array): void;
  /** Becomes a copy of another world. It is much faster than a snapshot, and so suits rollback. */
  copyFrom(other: World<D>): void;
  /** A digest of the time and of every body's pose and motion. It is the same on every machine. */
  stateHash(): bigint;
  /** Gives the memory back now, and not when the garbage collector comes. The world cannot be used after it. */
  free(): void;
}
