// Questions to a world, and their answers.

import type { Shape } from "./shape.js";
import type { AngularLike, Bits, BodyId, Dimensions, Pose, Site, Vector, VectorLike } from "./values.js";

/** Chooses the bodies that a query sees. A body must pass every rule. By default all but sensors do. */
export interface Filter {
  /** Only bodies on one of these layers. */
  layers?: Bits;
  /** One body or several to leave out. */
  except?: BodyId | ArrayLike<BodyId>;
  /** Whether sensors count. */
  sensors?: boolean;
  /** Asks on behalf of this body: leaves out the body, and whatever it cannot meet. */
  like?: BodyId;
  /** Only bodies for which this is true. It is much slower than the other rules. */
  only?: (body: BodyId) => boolean;
}

/** The points `origin + direction × time`, for times from 0 to `until`. */
export interface Ray {
  origin: VectorLike;
  direction: VectorLike;
  /** Default: no end. */
  until?: number;
}

/** A shape in steady motion. */
export interface Sweep<D extends Dimensions> {
  shape: Shape;
  pose: Pose<D>;
  velocity?: VectorLike;
  spin?: AngularLike<D>;
  /** What it spins about, in its own frame. Default: its origin. */
  pivot?: VectorLike;
}

export interface RayHit<D extends Dimensions> {
  body: BodyId;
  /** In lengths of the ray's direction. */
  time: number;
  point: Vector<D>;
  /** Out of the surface. */
  normal: Vector<D>;
  /** The segment, triangle or child of the body's shape; 0 for a simple shape. */
  part: number;
}

/** In an answer about two shapes, `A` is yours and `B` is the body's. */
interface Meeting<D extends Dimensions> {
  body: BodyId;
  /** From your shape to the body. */
  normal: Vector<D>;
  siteA: Site;
  siteB: Site;
  partA: number;
  partB: number;
}

export interface CastHit<D extends Dimensions> extends Meeting<D> {
  time: number;
  point: Vector<D>;
}

export interface Distance<D extends Dimensions> extends Meeting<D> {
  /** The gap, or minus the depth of an overlap. */
  distance: number;
  pointA: Vector<D>;
  pointB: Vector<D>;
  /** Whether it is the depth in one part of a concave shape, and not in the whole. */
  isEstimate: boolean;
}

/** The point of a body's surface that is nearest to yours. */
export interface Nearest<D extends Dimensions> {
  body: BodyId;
  point: Vector<D>;
  normal: Vector<D>;
  /** Negative inside. */
  distance: number;
  site: Site;
  part: number;
  isEstimate: boolean;
}
