import assert from "node:assert/strict";
import { test } from "node:test";
import { Body, EVENT_KINDS, Joint, Shape, World2, World3 } from "prall";
import { assertNear, inBoth, run } from "./support.js";

const BALL = Shape.ball(0.5);

inBoth("an impact has its time, place and impulse, as an object and in columns", (world, v) => {
  const wall = world.add(Body.fixed(Shape.plane(v(-1)), { at: v(3) }));
  const ball = world.add(Body.dynamic(BALL, { velocity: v(5), mass: 2 }));
  const report = world.step(1);
  world.step(1);

  const [impact, ...others] = report.impacts();
  assert.deepEqual([impact.a, impact.b, impact.site, others], [wall, ball, "concave", []]);
  assertNear([impact.time, impact.impulse, ...impact.point, ...impact.normal], [0.5, 20, ...v(3), ...v(-1)]);
  assert.deepEqual(report.events(), [{ kind: "impact", ...impact }]);
  const { kind, b, point, normal } = report.columns();
  assert.deepEqual(
    [EVENT_KINDS[kind[0]], b[0], [...point], [...normal]],
    ["impact", ball, impact.point, impact.normal],
  );
  assertNear([world.time, world.energy(), ...world.position(ball)], [2, 25, ...v(-5)]);
});

inBoth("a sensor tells what enters and leaves", (world, v) => {
  const sensor = world.add(Body.fixed(BALL, { at: v(2), sensor: true }));
  const body = world.add(Body.dynamic(BALL, { velocity: v(1) }));
  const events = world.step(4).events();
  assert.deepEqual(
    events.map((event) => ({ ...event, time: Math.round(event.time) })),
    [
      { kind: "enter", time: 1, sensor, body, part: 0 },
      { kind: "exit", time: 3, sensor, body, part: 0 },
    ],
  );
});

inBoth("a body that leaves a wrapped world comes back at the other edge", (world, v) => {
  /** @type {import("prall").Wrap} */
  const wrap = { min: v(), max: v(10, 10), axes: ["x"] };
  const ball = world.add(Body.dynamic(BALL, { at: v(9, 9), velocity: v(3, 3) }));
  assert.throws(() => world.configure({ gravity: v(0, -1), wrap: { ...wrap, max: v(0.5, 1) } }), /wrap|period/);
  world.configure({ wrap });
  world.step(1);
  assertNear(world.position(ball), v(2, 12));
  assert.deepEqual(world.wrap, wrap);
});

inBoth("a moon circles an attractor", (world, v) => {
  world.setAttractors([{ strength: 1, body: world.add(Body.fixed(BALL, { at: v(5) })) }]);
  const moon = world.add(Body.dynamic(Shape.ball(0.1), { at: v(6), velocity: v(0, 1) }));
  run(world, 1);
  assertNear(world.position(moon), v(5 + Math.cos(1), Math.sin(1)), 1e-3);
});

inBoth("a floor carries the weight on it", (world, v) => {
  world.configure({ gravity: v(0, -10) });
  const floor = world.add(Body.fixed(Shape.plane(v(0, 1))));
  const ball = world.add(Body.dynamic(BALL, { at: v(0, 0.5), mass: 3, restitution: 0 }));
  run(world, 0.3);
  assert.deepEqual(world.touching(ball), [floor]);
  assertNear(world.contacts(ball)[0].force, v(0, 30), 1e-3);
});

inBoth("bulk reads fill the caller's array", (world, v) => {
  const bodies = [1, 2, 3].map((x) => world.add(Body.dynamic(BALL, { at: v(2 * x), velocity: v(0, x) })));
  const into = new Float32Array(2 * world.dimensions);
  assert.equal(world.positions([bodies[2], bodies[0]], into), into);
  assert.deepEqual([...into], [...v(6), ...v(2)]);
  assert.deepEqual(
    [...world.velocities()],
    [1, 2, 3].flatMap((y) => v(0, y)),
  );
  assert.deepEqual([...world.rotations([bodies[0]])], world.dimensions === 2 ? [0] : [0, 0, 0, 1]);
  assert.throws(() => world.positions(bodies, into), /`into` must have room/);
});

inBoth("a definition makes the same body again, also through JSON", (world, v) => {
  const shape = Shape.compound([
    [v(-1), BALL],
    [{ position: v(1) }, Shape.scaled(Shape.capsule(0.2, 0.3), v(2, 2).fill(2))],
  ]);
  const options = { hits: ~4, userData: 7, parts: { 1: { sensor: true } }, oneWay: v(0, 1) };
  const first = world.add(Body.dynamic(shape, { ...options, material: "ice", lock: ["y", "spinZ"] }));
  const definition = world.definition(first);
  assert.deepEqual([definition.hits, definition.lock, definition.frictionCombine], [-5, ["y", "spinZ"], "min"]);
  assert.deepEqual(world.definition(world.add(JSON.parse(JSON.stringify(definition)))), definition);

  world.edit(first, { shape: BALL, parts: {}, oneWay: null, motion: "kinematic", userData: 2n ** 62n });
  const { motion, oneWay, userData } = world.state(first);
  assert.deepEqual([motion, oneWay, userData], ["kinematic", undefined, 2n ** 62n]);
});

test("every shape is where it should be", () => {
  const [plane, space] = [new World2(), new World3()];
  const triangle = [-1, 0, 1, 0, 0, 2];
  /** @type {[import("prall").World, Shape, number][]} Each with the height of its top. */
  const cases = [
    [plane, Shape.polygon(triangle), 2],
    [plane, Shape.hull(new Float32Array(triangle)), 2],
    [
      plane,
      Shape.contour([
        [-1, 1],
        [1, 3],
      ]),
      2,
    ],
    [plane, Shape.heightfield([3, 4], 1), 3],
    [plane, Shape.capsule(0.5, 1), 1.5],
    [plane, Shape.arc(2, Math.PI, 2 * Math.PI), -2],
    [plane, Shape.ellipsoid([1, 3]), 3],
    [space, Shape.hollowBall(2), 2],
    [space, Shape.compound([[{ position: [0, 0, 0], rotation: [1, 0, 0, 1] }, Shape.hollowCylinder(2, 1)]]), 2],
    [space, Shape.cylinder(1, 0.25), 0.25],
    [space, Shape.cuboid([1, 2, 3]), 2],
    [
      space,
      Shape.heightfield(
        [
          [1, 1],
          [1, 1],
        ],
        1,
      ),
      1,
    ],
    [space, Shape.mesh(new Float32Array([-1, 4, -1, 1, 4, -1, 0, 4, 1]), new Uint16Array([0, 1, 2])), 4],
  ];
  for (const [world, shape, top] of cases) {
    const body = world.add(Body.fixed(shape));
    const [origin, direction] = [9, -1].map((y) => [0, y, 0].slice(0, world.dimensions));
    assertNear(world.ray({ origin, direction })?.time, 9 - top);
    assert.equal(world.definition(body).shape.type, shape.type);
    world.remove(body);
  }
});

test("a shape keeps the numbers that it was made of", () => {
  const [world, size] = [new World2(), [1, 1]];
  const small = Shape.cuboid(size);
  size[0] = 3;
  const masses = [small, Shape.cuboid(size), small].map((shape) => world.state(world.add(Body.dynamic(shape))).mass);
  assert.deepEqual(masses, [4, 12, 4]);
});

inBoth("forces, impulses and drives move a body", (world, v) => {
  const ball = world.add(Body.dynamic(BALL, { mass: 2 }));
  const lift = world.add(Body.kinematic(BALL, { at: v(9) }));
  world.applyImpulse(ball, v(2));
  world.applyForce(ball, v(0, 4));
  world.moveTo(lift, v(9, 3));
  world.step(1);
  assertNear([...world.velocity(ball), ...world.position(lift)], [...v(1, 2), ...v(9, 3)]);
  world.teleport(ball, v(-5));
  const [push] = world.explode(v(-6), 2, 1);
  assert.ok(push.body === ball && push.impulse[0] > 0);
});

inBoth("a motor turns a hinge to its limit, and a weak rod breaks", (world, v) => {
  const arm = world.add(Body.dynamic(BALL, { at: v(1) }));
  const hinge = world.addJoint(Joint.hinge(arm, null, v(), { limits: [0, 1], motor: [2, 100] }));
  run(world, 1);
  assertNear(world.joint(hinge).value, 1, 1e-6);
  world.editJoint(hinge, { limits: null });
  run(world, 0.5);
  assertNear(world.joint(hinge).speed, 2, 1e-3);

  const weight = world.add(Body.dynamic(BALL, { at: v(9, -2) }));
  const joint = world.addJoint(Joint.rod(weight, null, v(9, -2), v(9), { breakForce: 5 }));
  assertNear(world.joint(joint).value, 2);
  world.applyForce(weight, v(0, -50));
  const broken = world
    .step(1 / 60)
    .events()
    .flatMap((event) => (event.kind === "break" ? [event.joint] : []));
  assert.deepEqual([broken, world.joints()], [[joint], [hinge, joint]]);
});

inBoth("queries find what their filter lets them", (world, v) => {
  const [near, far] = [2, 5].map((x) => world.add(Body.fixed(BALL, { at: v(x), layers: x === 2 ? 1 : 2 })));
  const [ray, sweep] = [
    { origin: v(), direction: v(1) },
    { shape: BALL, pose: v(), velocity: v(2) },
  ];
  assert.deepEqual(
    world.rayAll(ray).map(({ body, time }) => [body, time]),
    [
      [near, 1.5],
      [far, 4.5],
    ],
  );
  for (const filter of [{ except: near }, { layers: 2 }, { only: (/** @type {number} */ body) => body === far }]) {
    assert.equal(world.ray(ray, filter)?.body, far);
  }
  assert.deepEqual([world.ray({ ...ray, until: 1 }), world.rayAny(ray)], [undefined, true]);
  assertNear(
    world.castAll(sweep, 9).map((hit) => hit.time),
    [0.5, 2],
    1e-6,
  );
  assert.deepEqual([world.cast(sweep, 9)?.body, world.castAhead(sweep, 0.1)], [near, undefined]);
  assertNear([world.nearest(BALL, v())?.distance ?? 0, world.nearestPoint(v(7))?.distance ?? 0], [1, 1.5]);
  const found = [world.containing(v(5)), world.overlapping(BALL, v(2.5)), world.inRegion(v(4, -1), v(9, 1))];
  assert.deepEqual(found, [[far], [near], [far]]);
});

inBoth("a character lands, and keeps its run", (world, v) => {
  const floor = world.add(Body.fixed(Shape.plane(v(0, 1))));
  const hero = world.add(Body.kinematic(BALL, { at: v(0, 1) }));
  const slide = world.drive(hero, v(1, -2), { velocity: v(3, -6) });
  world.step(1 / 60);
  assert.deepEqual([slide.isGrounded, slide.ground?.body], [true, floor]);
  assertNear([...world.position(hero), ...slide.velocity], [...v(1, 0.5), ...v(3)], 1e-3);
  assertNear(world.slide(BALL, v(5, 4), v(0, -9), { skin: 0.1 }).position, v(5, 0.6), 1e-3);
});

inBoth("a handler steers, passes and removes", (world, v) => {
  const [pane, , brick] = [2, -9, 6].map((x) => world.add(Body.fixed(BALL, { at: v(x), userData: x })));
  const ball = world.add(Body.dynamic(BALL, { velocity: v(1) }));
  world.step(6, (collision) => {
    if (collision.other(ball) === pane) return collision.pass();
    assert.equal(collision.userData(brick), 6);
    assertNear([...collision.velocityBefore(ball), ...collision.velocityAfter(ball)], [...v(1), ...v(-1)]);
    collision.setVelocity(ball, v(0, 2));
    collision.remove(brick);
  });
  assertNear(world.position(ball), v(5, 2));
  assert.deepEqual([world.has(brick), world.size], [false, 3]);
});

inBoth("a snapshot and a copy go on with the same bits", (world, v) => {
  world.configure({ gravity: v(0, -10) });
  world.add(Body.fixed(Shape.plane(v(0.1, 1))));
  const ball = world.add(Body.dynamic(BALL, { at: v(0, 2), friction: 0.3, restitution: 0.6 }));
  run(world, 1);
  /** @type {import("prall").World[]} */
  const [restored, copy] = [0, 1].map(() => new (world.dimensions === 2 ? World2 : World3)());
  restored.restore(world.snapshot());
  copy.copyFrom(world);
  for (const each of [world, restored, copy]) run(each, 1);
  assert.deepEqual([restored.stateHash(), copy.position(ball)], [world.stateHash(), world.position(ball)]);
});
