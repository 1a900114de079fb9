// Each engine with its own defaults, but without sleep and with the scene's materials.

import rapier2 from "@dimforge/rapier2d-simd-compat";
import rapier3 from "@dimforge/rapier3d-simd-compat";
import Matter from "matter-js";
import * as planck from "planck";
import { Body, init, Joint, Shape, World2, World3 } from "../dist/index.js";
import { DT } from "./scenes.js";

/** @import { Piece, Runner, Scene } from "./scenes.js" */

await Promise.all([init(), rapier2.init(), rapier3.init()]);

const point = (/** @type {number[]} */ [x = 0, y = 0, z = 0]) => ({ x, y, z });
const minus = (/** @type {number[]} */ a, /** @type {number[]} */ b) => point(a.map((value, axis) => value - b[axis]));
const row = (/** @type {{ x: number, y: number, z?: number }} */ { x, y, z = 0 }) => [x, y, z];

/** @type {(scene: Scene) => Runner} */
function withPrall({ dimensions, gravity, restitution, friction, walls, pieces, pins }) {
  /** @type {import("../dist/index.js").World} */
  const world = new (dimensions === 2 ? World2 : World3)({
    gravity: [0, -gravity, 0].slice(0, dimensions),
    sleep: false,
  });
  const shape = (/** @type {Piece} */ { radius = 0, half }) => (half ? Shape.cuboid(half) : Shape.ball(radius));
  for (const wall of walls) world.add(Body.fixed(shape(wall), { at: wall.at, restitution, friction }));
  const bodies = pieces.map((piece) =>
    world.add(Body.dynamic(shape(piece), { at: piece.at, velocity: piece.velocity, restitution, friction })),
  );
  const pin = dimensions === 2 ? Joint.hinge : Joint.ball;
  for (const { a, b, anchor } of pins) world.addJoint(pin(bodies[a], b === null ? null : bodies[b], anchor));
  return {
    step: () => world.step(DT),
    positions: () => bodies.map((body) => world.position(body)),
    speeds: () => bodies.map((body) => Math.hypot(...world.velocity(body))),
    free: () => world.free(),
  };
}

/** @type {(scene: Scene) => Runner} */
function withRapier({ dimensions, gravity, restitution, friction, walls, pieces, pins }) {
  // The 2D package takes the same calls, and ignores z.
  const rapier = dimensions === 2 ? /** @type {typeof rapier3} */ (/** @type {unknown} */ (rapier2)) : rapier3;
  const world = new rapier.World(point([0, -gravity]));
  const collider = (/** @type {Piece} */ { radius = 0, half }) =>
    (half ? rapier.ColliderDesc.cuboid(half[0], half[1], half[2]) : rapier.ColliderDesc.ball(radius))
      .setRestitution(restitution)
      .setFriction(friction);
  const ground = world.createRigidBody(rapier.RigidBodyDesc.fixed());
  for (const wall of walls)
    world.createCollider(collider(wall).setTranslation(wall.at[0], wall.at[1], wall.at[2]), ground);
  const bodies = pieces.map((piece) => {
    const [at, velocity] = [point(piece.at), point(piece.velocity ?? [])];
    const description = rapier.RigidBodyDesc.dynamic().setTranslation(at.x, at.y, at.z).setCanSleep(false);
    const body = world.createRigidBody(description.setLinvel(velocity.x, velocity.y, velocity.z));
    world.createCollider(collider(piece), body);
    return body;
  });
  for (const { a, b, anchor } of pins) {
    const [onA, onB] = [minus(anchor, pieces[a].at), b === null ? point(anchor) : minus(anchor, pieces[b].at)];
    const joint = dimensions === 2 ? rapier2.JointData.revolute(onA, onB) : rapier3.JointData.spherical(onA, onB);
    const data = /** @type {import("@dimforge/rapier3d-simd-compat").JointData} */ (joint);
    world.createImpulseJoint(data, bodies[a], b === null ? ground : bodies[b], true).setContactsEnabled(false);
  }
  return {
    step: () => world.step(),
    positions: () => bodies.map((body) => row(body.translation())),
    speeds: () => bodies.map((body) => Math.hypot(...row(body.linvel()))),
    free: () => world.free(),
  };
}

/** @type {(scene: Scene) => Runner} */
function withPlanck({ gravity, restitution, friction, walls, pieces, pins }) {
  // By default, slow impacts do not bounce.
  planck.Settings.velocityThreshold = restitution > 0 ? 0 : 1;
  const world = new planck.World({ gravity: point([0, -gravity]), allowSleep: false });
  const add = (/** @type {Piece} */ { at, radius = 0, half, velocity = [] }, /** @type {planck.BodyType} */ type) => {
    const body = world.createBody({ type, position: point(at), linearVelocity: point(velocity) });
    const shape = half ? new planck.Box(half[0], half[1]) : new planck.Circle(radius);
    body.createFixture({ shape, density: 1, restitution, friction });
    return body;
  };
  for (const wall of walls) add(wall, "static");
  const [ground, bodies] = [world.createBody(), pieces.map((piece) => add(piece, "dynamic"))];
  for (const { a, b, anchor } of pins) {
    world.createJoint(new planck.RevoluteJoint({}, bodies[a], b === null ? ground : bodies[b], point(anchor)));
  }
  return {
    step: () => world.step(DT),
    positions: () => bodies.map((body) => row(body.getPosition())),
    speeds: () => bodies.map((body) => Math.hypot(...row(body.getLinearVelocity()))),
    free: () => world.clearForces(),
  };
}

/** matter-js is tuned for pixels and milliseconds. */
const PIXELS = 50;

/** @type {(scene: Scene) => Runner} */
function withMatter({ gravity, restitution, friction, walls, pieces, pins }) {
  const engine = Matter.Engine.create({ gravity: { x: 0, y: -gravity, scale: PIXELS / 1e6 } });
  const pixels = (/** @type {Matter.Vector} */ vector) => Matter.Vector.mult(vector, PIXELS);
  const add = (/** @type {Piece} */ { at, radius = 0, half, velocity = [] }, isStatic = false) => {
    const [{ x, y }, options] = [pixels(point(at)), { isStatic, restitution, friction, frictionAir: 0 }];
    const body = half
      ? Matter.Bodies.rectangle(x, y, 2 * half[0] * PIXELS, 2 * half[1] * PIXELS, options)
      : Matter.Bodies.circle(x, y, radius * PIXELS, options);
    Matter.Body.setVelocity(body, Matter.Vector.mult(point(velocity), PIXELS * DT));
    Matter.Composite.add(engine.world, body);
    return body;
  };
  for (const wall of walls) add(wall, true);
  const bodies = pieces.map((piece) => add(piece));
  for (const { a, b, anchor } of pins) {
    const onB =
      b === null
        ? { pointB: pixels(point(anchor)) }
        : { bodyB: bodies[b], pointB: pixels(minus(anchor, pieces[b].at)) };
    const pin = { bodyA: bodies[a], pointA: pixels(minus(anchor, pieces[a].at)), length: 0, ...onB };
    Matter.Composite.add(engine.world, Matter.Constraint.create(pin));
  }
  return {
    step: () => Matter.Engine.update(engine, 1000 * DT),
    positions: () => bodies.map(({ position }) => [position.x / PIXELS, position.y / PIXELS]),
    speeds: () => bodies.map((body) => Matter.Body.getSpeed(body) / (PIXELS * DT)),
    free: () => Matter.Engine.clear(engine),
  };
}

export const ENGINES = [
  { name: "prall", dimensions: [2, 3], build: withPrall },
  { name: "Rapier", dimensions: [2, 3], build: withRapier },
  { name: "planck", dimensions: [2], build: withPlanck },
  { name: "matter-js", dimensions: [2], build: withMatter },
];
