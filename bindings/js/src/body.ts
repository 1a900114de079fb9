import type { Shape } from "./shape.js";
import type { AngularLike, Bits, BodyId, Dimensions, Rotation, Spin, Vector, VectorLike } from "./values.js";

/** What moves a body: nothing, you, or gravity, forces and collisions. */
export type Motion = "fixed" | "kinematic" | "dynamic";

/** How two restitutions or frictions combine. Of two bodies' rules, the later in this list wins. */
export type Combine = "mean" | "min" | "product" | "max";

/** The options in which one part of a body may differ from it. */
export interface PartOptions {
  /** Sets the density, the restitution and the frictions, which other options override. */
  material?: "wood" | "stone" | "steel" | "rubber" | "ice";
  /** Mass per volume, or per area in 2D. Default 1. */
  density?: number;
  /** The share of the closing speed that an impact gives back. Default 1; more kicks. The smaller of two decides. */
  restitution?: number;
  /** Coulomb's coefficient. Default 0. The larger of two decides. */
  friction?: number;
  /** Another rule for two restitutions. */
  combine?: Combine | null;
  /** Another rule for two frictions. */
  frictionCombine?: Combine | null;
  /** The share of the slip that a rough impact reverses, from 0 (the default) to 1. */
  tangentialRestitution?: number;
  /** That of a conveyor's surface, in the body's frame. */
  surfaceVelocity?: VectorLike | null;
  /** The torque against rolling, over normal force × radius. Default 0. */
  rollingFriction?: number;
  /** The same against spin about the normal. */
  twistFriction?: number;
  /** One bit per layer. Two bodies meet if each is on a layer that the other hits. Default 1. */
  layers?: Bits;
  /** Default: all. */
  hits?: Bits;
  /** It only reports what enters and leaves it. */
  sensor?: boolean;
}

/** Without options, a body is at the origin and at rest, perfectly elastic and without friction. */
export interface BodyOptions<D extends Dimensions = Dimensions> extends PartOptions {
  /** Of the shape's origin. */
  at?: VectorLike;
  rotated?: AngularLike<D>;
  /** Of the shape's origin. */
  velocity?: VectorLike;
  spin?: AngularLike<D>;
  /** In place of a density. */
  mass?: number;
  /** In the body's frame. Default: that of the shape. */
  centreOfMass?: VectorLike | null;
  /** A number in 2D; three moments or the tensor in 3D. Default: that of the shape. */
  inertia?: number | VectorLike | readonly VectorLike[] | null;
  /** Velocity decays as exp(-damping × time). Default 0. */
  damping?: number;
  spinDamping?: number;
  /** A factor on the world's gravity. Default 1. */
  gravityScale?: number;
  /** It keeps its rotation whatever hits it. */
  lockRotation?: boolean;
  /** The axes of the world along which it does not move, or about which it does not turn. */
  lock?: readonly ("x" | "y" | "z" | "spinX" | "spinY" | "spinZ")[];
  /** What single parts have of their own, by their numbers. */
  parts?: Record<number, PartOptions>;
  /** It blocks only what arrives from this side. */
  oneWay?: VectorLike | null;
  /** A body, or several, that this one never meets. */
  ignores?: BodyId | ArrayLike<BodyId>;
  /** The only moving body that this one meets. */
  target?: BodyId | null;
  /** Your own whole number. */
  userData?: Bits;
}

/** A body to be added to a world, as plain data. It can be added many times. */
export interface Body<D extends Dimensions = Dimensions> extends BodyOptions<D> {
  motion: Motion;
  shape: Shape;
}

const withMotion =
  (motion: Motion) =>
  <D extends Dimensions>(shape: Shape, options?: BodyOptions<D>): Body<D> => ({ ...options, motion, shape });

export const Body = {
  /** A body that gravity, forces and collisions move. */
  dynamic: withMotion("dynamic"),
  /** A body that stays where it is. */
  fixed: withMotion("fixed"),
  /** A body that you move, such as a paddle, a lift or a character. */
  kinematic: withMotion("kinematic"),
};

/** A body at the moment when it was read. */
export interface BodyState<D extends Dimensions> {
  position: Vector<D>;
  rotation: Rotation<D>;
  velocity: Vector<D>;
  spin: Spin<D>;
  /** The centre of mass of a dynamic body, and the origin of any other. */
  centre: Vector<D>;
  /** Infinite unless the body is dynamic. */
  mass: number;
  /** About the centre of mass, in the body's axes. */
  inertia: D extends 2 ? number : Vector<3>[];
  angularMomentum: Spin<D>;
  kineticEnergy: number;
  motion: Motion;
  restitution: number;
  friction: number;
  layers: Bits;
  hits: Bits;
  userData: Bits;
  oneWay: Vector<D> | undefined;
  isAsleep: boolean;
  isSensor: boolean;
  isRotationLocked: boolean;
}

/** One point at which two bodies are in lasting contact. */
export interface LastingContact<D extends Dimensions> {
  a: BodyId;
  b: BodyId;
  point: Vector<D>;
  /** From `a` to `b`. */
  normal: Vector<D>;
  /** On `b` during the last step, with friction. */
  force: Vector<D>;
  partA: number;
  partB: number;
}
