import type { Pose, VectorLike } from "./values.js";

/** Rows of numbers, or all their numbers in one flat array, as three.js keeps them. */
export type Rows = readonly VectorLike[] | ArrayLike<number>;

/** The form of a body, as plain data. A world checks it at its first use. Use one shape for many bodies. */
export type Shape = Readonly<
  | { type: "ball" | "hollowBall"; radius: number }
  | { type: "arc"; radius: number; start: number; end: number }
  | { type: "cuboid"; halfExtents: VectorLike }
  | { type: "capsule" | "cylinder" | "hollowCylinder"; radius: number; halfLength: number }
  | { type: "plane"; normal: VectorLike }
  | { type: "hull" | "polygon" | "contour" | "closedContour"; points: Rows }
  | { type: "mesh"; vertices: Rows; triangles: Rows }
  | { type: "heightfield"; heights: Rows; spacing: number }
  | { type: "compound"; parts: readonly (readonly [Pose, Shape])[] }
  | { type: "scaled"; shape: Shape; scale: VectorLike }
>;

/** So that the caller may go on to change its own arrays. Shapes within are frozen already, and stay shared. */
function copy(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return Object.freeze(value.map(copy));
  if (ArrayBuffer.isView(value)) return structuredClone(value);
  if ("type" in value && Object.isFrozen(value)) return value;
  const fields: Record<string, unknown> = { ...value };
  for (const name in fields) fields[name] = copy(fields[name]);
  return Object.freeze(fields);
}

const made = (shape: Shape): Shape => copy(shape) as Shape;

export const Shape = {
  /** A circle or sphere about the origin. */
  ball: (radius: number): Shape => made({ type: "ball", radius }),

  /** A solid box about the origin, by half its size on each axis. */
  cuboid: (halfExtents: VectorLike): Shape => made({ type: "cuboid", halfExtents }),

  /** All points within `radius` of the y axis between `-halfLength` and `halfLength`. */
  capsule: (radius: number, halfLength: number): Shape => made({ type: "capsule", radius, halfLength }),

  /** A cylinder along the y axis, in 3D. */
  cylinder: (radius: number, halfLength: number): Shape => made({ type: "cylinder", radius, halfLength }),

  /** An exact ellipse or ellipsoid about the origin, with these radii along the axes. */
  ellipsoid: (radii: VectorLike): Shape => made({ type: "scaled", shape: { type: "ball", radius: 1 }, scale: radii }),

  /** An exact circle or sphere without thickness, solid from both sides. */
  hollowBall: (radius: number): Shape => made({ type: "hollowBall", radius }),

  /** Part of a hollow ball, in 2D: from one angle counter-clockwise to another, where +x is 0. */
  arc: (radius: number, start: number, end: number): Shape => made({ type: "arc", radius, start, end }),

  /** A tube along the y axis without thickness and with open ends, in 3D. */
  hollowCylinder: (radius: number, halfLength: number): Shape => made({ type: "hollowCylinder", radius, halfLength }),

  /** Everything behind `normal`, through the origin: a floor is `Shape.plane([0, 1])`. */
  plane: (normal: VectorLike): Shape => made({ type: "plane", normal }),

  /** The convex hull of the points. */
  hull: (points: Rows): Shape => made({ type: "hull", points }),

  /** A solid polygon, in 2D. It may be concave and wind either way, but not cross itself. */
  polygon: (points: Rows): Shape => made({ type: "polygon", points }),

  /** A chain of segments without thickness, solid from both sides, in 2D. */
  contour: (points: Rows): Shape => made({ type: "contour", points }),

  /** A contour whose last point is joined to its first. It is hollow, so it can hold a gas. */
  closedContour: (points: Rows): Shape => made({ type: "closedContour", points }),

  /** Triangles without thickness, solid from both sides, in 3D. Each is three indices into `vertices`. */
  mesh: (vertices: Rows, triangles: Rows): Shape => made({ type: "mesh", vertices, triangles }),

  /**
   * Terrain without thickness and with y up. In 2D `heights[i]` is at x = i × spacing. In 3D
   * `heights[row][column]` is at x = column × spacing, z = row × spacing.
   */
  heightfield: (heights: Rows, spacing: number): Shape => made({ type: "heightfield", heights, spacing }),

  /** Several shapes as one, from pairs of a pose and a shape. Hits name a part by its place in the list. */
  compound: (parts: readonly (readonly [Pose, Shape])[]): Shape => made({ type: "compound", parts }),

  /** The shape stretched about its origin by one factor per axis. A negative factor mirrors. */
  scaled: (shape: Shape, scale: VectorLike): Shape => made({ type: "scaled", shape, scale }),
};
