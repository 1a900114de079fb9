import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { Body, Joint, PrallError, Shape, StaleHandleError, World2, World3 } from "prall";
import { assertNear } from "./support.js";

const BALL = Shape.ball(0.5);

/** A ball that reaches a wall at time 1. */
function scene() {
  const world = new World2();
  world.add(Body.fixed(BALL, { at: [2, 0] }));
  return { world, ball: world.add(Body.dynamic(BALL, { velocity: [1, 0] })) };
}

const ENDLESS = { type: "scaled", scale: [1, 1], shape: {} };
ENDLESS.shape = ENDLESS;

/** @type {[(world: any, ball: number) => unknown, RegExp][]} Untyped, since these are the mistakes that types prevent. */
const MISTAKES = [
  [(world) => world.add(Body.dynamic(Shape.ball(-1))), /`radius` must be positive, but is -1/],
  [(world) => world.add(Body.dynamic(Shape.cuboid([1, 1, 1]))), /`halfExtents` must be 2 numbers, but is \[1,1,1\]/],
  [(world) => world.add(Body.dynamic(Shape.cylinder(1, 1))), /cylinder in 2D/],
  [(world) => world.add({ ...Body.dynamic(BALL), postion: [0, 0] }), /`postion` is not an option of a body/],
  [(world) => world.add({ ...Body.dynamic(BALL), spinDamping: -1 }), /`spinDamping` must not be negative/],
  [(world) => world.add({ ...Body.dynamic(BALL), material: "jelly" }), /one of wood, stone/],
  [(world) => world.add({ motion: "fixed", shape: ENDLESS }), /nested/],
  [(world) => world.add({ motion: "fixed", shape: 3 }), /`shape` must be an object/],
  [(world) => world.add(Body.dynamic(BALL, { mass: 1, density: 2 })), /`mass` cannot be given together/],
  [(world) => world.add(), /`body` must be an object, but is undefined/],
  [(world, ball) => world.setVelocity(ball, [NaN, 0]), /`velocity` must be a finite number/],
  [(world, ball) => world.setVelocity(ball, ["1", 0]), /`velocity` must be 2 numbers/],
  [(world, ball) => world.setVelocity(ball, { x: 1, y: 0 }), /`velocity` must be 2 numbers/],
  [(world) => world.position(0.5), /`body` must be a handle, but is 0.5/],
  [(world) => world.step(), /`dt` must be one number/],
  [(world) => world.step(-1), /`dt`/],
  [(world) => world.step(1, "handler"), /`handler` must be a function/],
  [(world) => world.configure({ gravity: [0, -1], sleep: "no" }), /`sleep` must be true or false/],
  [(world, ball) => world.addJoint(Joint.weld(ball, null, [0, 0], { motor: [1, 1] })), /does not apply to a weld/],
  [(world) => world.ray({ origin: [0, 0] }), /`direction` is missing/],
  [(world) => world.restore(new Uint8Array(9)), /snapshot/],
  [(world) => world.restore(new World3().snapshot()), /snapshot/],
  [(world) => world.copyFrom(new World3()), /same dimensions/],
];

test("a mistake is named, and changes nothing", () => {
  const { world, ball } = scene();
  const before = world.snapshot();
  for (const [mistake, message] of MISTAKES) {
    assert.throws(() => mistake(world, ball), { name: "PrallError", message }, String(mistake));
    assert.deepEqual(world.snapshot(), before, String(mistake));
  }
});

test("a removed body's handle never names a later one", () => {
  const { world, ball } = scene();
  world.remove(ball);
  assert.notEqual(world.add(Body.dynamic(BALL)), ball);
  assert.throws(() => world.position(ball), StaleHandleError);
  assert.throws(() => world.positions([ball]), PrallError);
});

test("a handler's exception follows the whole step", () => {
  const { world, ball } = scene();
  assert.throws(() => world.step(2, () => world.position(ball)), /busy/);
  assertNear([world.time, ...world.velocity(ball)], [2, -1, 0]);
  const only = () => assert.fail("from the predicate");
  assert.throws(() => world.containing([2, 0], { only }), /from the predicate/);
});

test("a collision that is kept stays readable, and decides nothing", () => {
  /** @type {import("prall").Collision<2>[]} */
  const kept = [];
  scene().world.step(2, (collision) => kept.push(collision));
  assertNear(kept[0].time, 1);
  assert.throws(() => scene().world.step(2, () => kept[0].pass()), /collision is over/);
});

/** @type {(program: string, ...flags: string[]) => string} */
const node = (program, ...flags) =>
  execFileSync(process.execPath, [...flags, "--input-type=module", "--eval", program], {
    encoding: "utf8",
    cwd: import.meta.dirname,
  });

test("a world before init says what to do, and a failed init can be tried again", () => {
  const said = node(`import { init, World2 } from "prall";
    try { new World2() } catch (error) { console.log(error.message) }
    await init(2, "nowhere.wasm").catch((error) => console.log(error.message));
    await init();
    console.log(new World2().size);`);
  assert.match(said, /await init\(\).*\ncannot read .*nowhere.wasm.*\n0/);
});

test("init loads only the dimensions that it is given", () => {
  const said = node(`import { init, World2, World3 } from "prall";
    await init(3);
    console.log(new World3().dimensions);
    try { new World2() } catch (error) { console.log(error.message) }
    await init("prall.wasm").catch((error) => console.log(error.message));`);
  assert.match(said, /^3\n.*before you make a World2\n`dimensions` must be .* but is prall.wasm/);
});

test("worlds and shapes that are dropped give their memory back", () => {
  const program = `import { Body, init, Shape, World2 } from "prall";
    await init();
    const sizes = [];
    for (let round = 0; round < 24; round++) {
      const world = new World2();
      world.add(Body.fixed(Shape.heightfield(new Float64Array(5000), 1)));
      for (const _ of [1, 2]) await new Promise((resolve) => setTimeout(resolve, gc() ?? 0));
      sizes.push(process.memoryUsage().external);
    }
    console.log(sizes[23] - sizes[7]);`;
  // Each round's heights alone are 40 kB.
  assert.ok(Number(node(program, "--expose-gc")) < 16 * 40_000);
});
