import { type Native, nativeOf } from "./engines.js";
import type { Impact } from "./report.js";
import type { AngularLike, Bits, BodyId, Dimensions, Spin, Vector, VectorLike } from "./values.js";

/**
 * An impact that is about to happen, as a step's handler sees it. Left alone, the two bodies bounce.
 *
 * Its fields stay readable, but its methods work only within the handler. Velocities are those of the centre of mass.
 */
export type Collision<D extends Dimensions> = Readonly<Impact<D>> & Decision<D>;

/** Decides each impact as it happens, in time order. If it throws, the step ends without it and then throws. */
export type Handler<D extends Dimensions> = (collision: Collision<D>) => void;

export class Decision<D extends Dimensions> {
  readonly #native: Native;
  readonly #loan: number;

  /** @internal */
  constructor(dimensions: D, loan: number) {
    this.#native = nativeOf(dimensions);
    this.#loan = loan;
  }

  /** The body that `body` hits, if it is one of the two. */
  other(this: Collision<D>, body: BodyId): BodyId | undefined {
    if (body === this.a) return this.b;
    return body === this.b ? this.a : undefined;
  }

  /** Your own number for one of the two. */
  userData(body: BodyId): Bits {
    return this.#native.collisionUserData(this.#loan, body);
  }

  /** Where its centre of mass is at this moment. */
  centre(body: BodyId): Vector<D> {
    return this.#native.collisionCentre(this.#loan, body);
  }

  velocityBefore(body: BodyId): Vector<D> {
    return this.#native.collisionVelocityBefore(this.#loan, body);
  }

  velocityAfter(body: BodyId): Vector<D> {
    return this.#native.collisionVelocityAfter(this.#loan, body);
  }

  spinBefore(body: BodyId): Spin<D> {
    return this.#native.collisionSpinBefore(this.#loan, body);
  }

  spinAfter(body: BodyId): Spin<D> {
    return this.#native.collisionSpinAfter(this.#loan, body);
  }

  /** Sets the velocity with which a dynamic body leaves. If the two then still close in, they pass. */
  setVelocity(body: BodyId, velocity: VectorLike): void {
    this.#native.collisionSetVelocity(this.#loan, body, velocity);
  }

  /** Sets the spin with which a dynamic body leaves. */
  setSpin(body: BodyId, spin: AngularLike<D>): void {
    this.#native.collisionSetSpin(this.#loan, body, spin);
  }

  /** Lets the two fly on as they came. The step's report then has no impact for them. */
  pass(): void {
    this.#native.collisionPass(this.#loan);
  }

  /** Removes one of the two right after this impact. The other still bounces, unless they pass. */
  remove(body: BodyId): void {
    this.#native.collisionRemove(this.#loan, body);
  }
}

/** @internal The WebAssembly calls this for each impact. */
export function decide<D extends Dimensions>(
  handler: Handler<D>,
  dimensions: D,
  loan: number,
  impact: Impact<D>,
): void {
  handler(Object.assign(new Decision(dimensions, loan), impact));
}
