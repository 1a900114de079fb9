// The table and its rules. It knows nothing of the browser. Lengths are in units of 10 cm, with y up.

import { Body, Joint, Shape, World2 } from "prall";

export const [WIDTH, HEIGHT, DT] = [5.5, 10, 1 / 120];
const [RADIUS, LANE, EAVES] = [0.14, 5, HEIGHT - WIDTH / 2];
const START = [(LANE + WIDTH) / 2, 0.5 + RADIUS];
/** A flipper's speed in radians per second, and a torque that the ball cannot resist. */
const [FLIP, TORQUE] = [22, 400];

export class Table {
  world = new World2({ gravity: [0, -9] });
  score = 0;
  balls = 3;
  /** @type {Map<number, number>} The points that a body gives when it is hit. */
  targets = new Map();
  /** @type {Map<number, number>} When each body was last hit. */
  hitAt = new Map();

  constructor() {
    const { world } = this;
    const wall = (/** @type {import("prall").Rows} */ points, options = {}) =>
      world.add(Body.fixed(Shape.contour(points), { restitution: 0.5, ...options }));
    world.add(Body.fixed(Shape.arc(WIDTH / 2, 0, Math.PI), { at: [WIDTH / 2, EAVES], restitution: 0.5 }));
    wall([0, EAVES, 0, 2.5]);
    wall([WIDTH, EAVES, WIDTH, 0.5]);
    // biome-ignore format: a line of points
    wall([[WIDTH, 0.5], [LANE, 0.5], [LANE, 6.8]], { restitution: 0 });
    // A gate, so that the ball cannot fall back into the lane.
    // biome-ignore format: a line of points
    wall([[LANE, 6.8], [WIDTH, 7.2]], { oneWay: [-0.6, 0.8] });

    this.flippers = [1, -1].map((side) => {
      const mirrored = (/** @type {number[]} */ [x, y]) => [LANE / 2 + side * (x - LANE / 2), y];
      // biome-ignore format: a line of points
      wall([[0, 2.5], [1.35, 1.42]].map(mirrored), { restitution: 0.2 });
      // biome-ignore format: a line of points
      this.#target(Shape.polygon([[0.6, 3.9], [0.6, 2.9], [1.25, 2.4]].map(mirrored)), [0, 0], 1.05, 10);
      return this.#flipper(mirrored([1.35, 1.3]), side);
    });
    // biome-ignore format: a line of points
    for (const at of [[1.5, 7.3], [3.5, 7.3], [2.5, 6.1]]) this.#target(Shape.ball(0.4), at, 1.25, 100);
    this.#target(Shape.polygon([0, 6.2, 0, 4.9, 0.5, 5.2]), [0, 0], 0.9, 50);

    this.drain = world.add(Body.fixed(Shape.cuboid([WIDTH, 0.5]), { at: [0, -1], sensor: true }));
    // Of two restitutions the smaller decides, so the ball leaves it to what it hits.
    this.ball = world.add(Body.dynamic(Shape.ball(RADIUS), { at: START, mass: 0.08, restitution: 2, damping: 0.15 }));
  }

  /** @type {(shape: Shape, at: number[], restitution: number, points: number) => void} Above 1, it kicks. */
  #target(shape, at, restitution, points) {
    this.targets.set(this.world.add(Body.fixed(shape, { at, restitution })), points);
  }

  /** @type {(pivot: number[], side: number) => { hinge: number, side: number }} The left one has the side 1. */
  #flipper(pivot, side) {
    // biome-ignore format: a line of points
    const bat = Shape.hull([[0, 0.11], [-0.1, 0], [0, -0.11], [0.98, -0.05], [1.02, 0], [0.98, 0.05]]);
    const options = { at: pivot, rotated: -0.5 * side, mass: 0.5, restitution: 0.3 };
    // It meets only the ball, which is added later.
    const body = this.world.add(
      Body.dynamic(Shape.scaled(bat, [side, 1]), { ...options, ignores: this.world.bodies() }),
    );
    /** @type {[number, number]} */
    const limits = side > 0 ? [0, 1] : [-1, 0];
    return { side, hinge: this.world.addJoint(Joint.hinge(body, null, pivot, { limits })) };
  }

  get isWaiting() {
    const [x, y] = this.world.position(this.ball);
    return x > LANE && y < START[1] + RADIUS;
  }

  /** Shoots a waiting ball, with a `pull` from 0 to 1. After the last ball, it starts a new game. */
  launch(/** @type {number} */ pull) {
    if (this.balls === 0) [this.score, this.balls] = [0, 3];
    if (this.isWaiting) this.world.setVelocity(this.ball, [0, 14 + 5 * pull]);
  }

  /** @param {boolean[]} pressed For the left and the right flipper. */
  step(pressed) {
    const { world, ball } = this;
    this.flippers.forEach(({ hinge, side }, index) => {
      world.editJoint(hinge, { motor: [side * (pressed[index] ? FLIP : -FLIP / 2), TORQUE] });
    });
    for (const event of world.step(DT).events()) {
      if (event.kind === "impact") {
        const other = event.a === ball ? event.b : event.a;
        this.score += this.targets.get(other) ?? 0;
        this.hitAt.set(other, event.time);
      } else if (event.kind === "enter" && event.body === ball) {
        this.balls--;
        world.edit(ball, { at: START, velocity: [0, 0], spin: 0 });
      }
    }
  }
}
