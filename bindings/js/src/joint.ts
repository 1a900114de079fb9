import type { Bits, BodyId, Dimensions, JointId, Spin, Vector, VectorLike } from "./values.js";

export type JointKind = "hinge" | "slider" | "ball" | "weld" | "wheel" | "rod" | "rope" | "spring" | "gear";

/** What `World.editJoint` can change at any time. `null` takes a setting away. */
export interface JointSettings {
  /** The least and the greatest angle or travel. */
  limits?: readonly [number, number] | null;
  /** The speed that it tries to keep, and the greatest force or torque that it uses for that. */
  motor?: readonly [speed: number, maxForce: number] | null;
  /** The spring's force per length, or torque per radian. */
  stiffness?: number;
  /** The spring's force per speed, or torque per spin. */
  damping?: number;
  /** The angle or travel at which the spring is slack. */
  rest?: number;
  /** The greatest force or torque against the free motion. */
  friction?: number;
  /** At a limit, and when a rope comes taut. Default 0. */
  restitution?: number;
  /** The greatest angle by which a ball joint's axis swings. */
  cone?: number | null;
  /** The least and the greatest angle by which a ball joint turns about its axis. */
  twist?: readonly [number, number] | null;
  /** Of a rod, rope or spring. Default: the distance between the anchors. */
  length?: number;
  /** Of a spring joint. */
  maxForce?: number | null;
  /** Of a gear. */
  ratio?: number;
  /** Whether the two bodies meet. By default only those of a rod, rope or spring do. */
  collide?: boolean;
  breakForce?: number | null;
  breakTorque?: number | null;
  userData?: Bits;
}

export interface JointOptions extends JointSettings {
  /** In 3D, what a hinge turns about (default +z), or the middle of a ball joint's cone. */
  axis?: VectorLike;
  /** In 3D, what a wheel turns about. Default +z. */
  axle?: VectorLike;
}

/**
 * A joint to be added between the bodies `a` and `b`, as plain data. With `null` for `b`, it joins `a` to the world.
 *
 * Points and axes are in world coordinates, with the bodies where they are when the joint is added. Angles and
 * travel are those of `a` against `b`, and 0 at that moment.
 */
export interface Joint extends JointOptions {
  kind: JointKind;
  a: BodyId;
  b: BodyId | null;
  /** For a rod, rope or spring, the end on `a`. */
  anchor?: VectorLike;
  anchorB?: VectorLike;
}

const atPoint =
  (kind: JointKind) =>
  (a: BodyId, b: BodyId | null, anchor: VectorLike, options?: JointOptions): Joint => ({
    ...options,
    kind,
    a,
    b,
    anchor,
  });

const betweenPoints =
  (kind: JointKind) =>
  (a: BodyId, b: BodyId | null, anchorA: VectorLike, anchorB: VectorLike, options?: JointOptions): Joint => ({
    ...atPoint(kind)(a, b, anchorA, options),
    anchorB,
  });

export const Joint = {
  /** Leaves the turn about `anchor` free. */
  hinge: atPoint("hinge"),
  /** Leaves every turn about `anchor` free, within the cone and the twist. 3D only. */
  ball: atPoint("ball"),
  /** Leaves nothing free. */
  weld: atPoint("weld"),
  /** Keeps two points exactly its length apart. */
  rod: betweenPoints("rod"),
  /** Keeps two points at most its length apart. */
  rope: betweenPoints("rope"),
  /** Pulls and pushes two points towards its length. */
  spring: betweenPoints("spring"),

  /** Leaves travel along `axis` free. */
  slider(a: BodyId, b: BodyId | null, axis: VectorLike, options?: JointOptions & { anchor?: VectorLike }): Joint {
    return { ...options, kind: "slider", a, b, axis };
  },

  /** Lets the wheel `a` travel along `axis` on the spring, and turn by the motor. */
  wheel(a: BodyId, b: BodyId | null, anchor: VectorLike, axis: VectorLike, options?: JointOptions): Joint {
    return { ...options, kind: "wheel", a, b, anchor, axis };
  },

  /** Ties two hinges or sliders together: `second` moves `ratio` times as far as `first`. */
  gear(first: JointId, second: JointId, ratio: number, options?: JointSettings): Joint {
    return { ...options, kind: "gear", a: first, b: second, ratio };
  },
};

/** A joint at the moment when it was read. */
export interface JointState<D extends Dimensions> {
  kind: JointKind;
  a: BodyId;
  b: BodyId | undefined;
  /** On `a` and on `b`. */
  anchors: [Vector<D>, Vector<D>];
  /** The angle, travel or length. */
  value: number;
  /** How fast the value changes. */
  speed: number;
  /** About the axis or axle, with whole turns. */
  angle: number;
  spin: number;
  /** How far the anchors are from where the joint would have them. */
  gap: number;
  /** On `a`, as a mean over the last step. */
  force: Vector<D>;
  torque: Spin<D>;
  isBroken: boolean;
  userData: Bits;
}
