// Vectors, rotations and handles. Units are your own, and angles are radians.

export type Dimensions = 2 | 3;

/** A vector that prall gives. It is new, and yours to change. */
export type Vector<D extends Dimensions> = D extends 2 ? [number, number] : [number, number, number];

/** An angle, counter-clockwise, in 2D. A quaternion x, y, z, w in 3D. */
export type Rotation<D extends Dimensions> = D extends 2 ? number : [number, number, number, number];

/** Radians per unit of time, or a torque: a number in 2D, a vector in 3D. */
export type Spin<D extends Dimensions> = D extends 2 ? number : Vector<3>;

/** A vector that you give: an array or a typed array of two or three numbers. */
export type VectorLike = ArrayLike<number>;

/** A rotation, spin or torque that you give. */
export type AngularLike<D extends Dimensions> = D extends 2 ? number : ArrayLike<number>;

/** A position with a rotation, or a bare position. */
export type Pose<D extends Dimensions = Dimensions> = VectorLike | { position: VectorLike; rotation?: AngularLike<D> };

/** Names a body in its world and in copies of that world. It is never 0, and never names a later body. */
export type BodyId = number;

/** The same for a joint. */
export type JointId = number;

/** 64 bits. A negative number has all the higher ones set, so -1 is every layer and `~4` all but one. */
export type Bits = number | bigint;

/** A face or an inside corner is concave. A protruding corner or edge, a free end or a round surface is convex. */
export type Site = "concave" | "convex";
