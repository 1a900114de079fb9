// Scenes of the engine's `same_bits` example, built through this package. They must end in the hashes pinned there.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Body, Shape, World2, World3 } from "prall";
import { ROOT } from "./support.js";

const EXAMPLE = readFileSync(join(ROOT, "crates/prall/examples/same_bits.rs"), "utf8");
const div = (/** @type {number} */ a, /** @type {number} */ b) => Math.floor(a / b);

function bowl() {
  const world = new World3({ gravity: [0, -9.81, 0] });
  const steps = [-4, -3, -2, -1, 0, 1, 2, 3, 4];
  const heights = steps.map((z) => steps.map((x) => 0.2 * (x * x + z * z)));
  world.add(Body.fixed(Shape.heightfield(heights, 2), { at: [-8, 0, -8] }));
  world.add(Body.kinematic(Shape.cuboid([2, 0.2, 0.2]), { at: [0, 0.8, 0], spin: [0, 2, 0] }));
  const shapes = [
    Shape.ball(0.4),
    Shape.cuboid([0.5, 0.2, 0.3]),
    Shape.ball(0.25),
    Shape.capsule(0.2, 0.3),
    Shape.cylinder(0.3, 0.3),
    Shape.compound([-0.2, 0.25].map((x) => [[x, 0, 0], Shape.ball(0.25)])),
  ];
  for (let index = 0; index < 64; index++) {
    const spin = [index % 4, div(index, 16), div(index, 4) % 4].map((cell) => cell * 1.5);
    const [at, velocity] = [[spin[0] - 2, spin[1] + 3, spin[2] - 2.3], spin.map((value) => -0.3 * value)];
    const surface = { restitution: 0.5, friction: 0.4, damping: 0.1 * div(index % 5, 4) };
    world.add(Body.dynamic(shapes[index % 6], { at, spin, velocity, ...surface }));
  }
  return world;
}

function bin(/** @type {number} */ width, /** @type {number} */ height) {
  const world = new World2({ gravity: [0, -9.81] });
  world.add(Body.fixed(Shape.closedContour([0, 0, width, 0, width, height, 0, height]), { friction: 0.5 }));
  return world;
}

function props() {
  const world = bin(7, 9);
  world.add(Body.fixed(Shape.cuboid([1, 0.05]), { at: [3, 1], oneWay: [0, 1] }));
  const notched = Shape.polygon([-0.3, -0.3, 0.3, -0.3, 0, -0.1, -0.3, 0.3]);
  const shapes = [Shape.ball(0.3), Shape.cuboid([0.35, 0.15]), Shape.capsule(0.15, 0.25), notched];
  for (let index = 0; index < 30; index++) {
    const at = [(index % 6) + 1, 1.2 * div(index, 6) + 0.45];
    const options = { at, velocity: [3 - at[0], 5], spin: at[0] - 2, restitution: 0.3, friction: 0.5 };
    world.add(Body.dynamic(shapes[index % 4], options));
  }
  return world;
}

function pile() {
  const world = bin(40.5, 30);
  for (let index = 0; index < 3200; index++) {
    const row = div(index, 80);
    const at = [0.25 + 0.5 * (index % 80) + 0.25 * (row % 2), 0.25 + 0.4331 * row];
    world.add(Body.dynamic(Shape.ball(0.25), { at, restitution: 0, friction: 0.3 }));
  }
  return world;
}

/** @type {[string, () => import("prall").World, import("prall").WorldSettings["method"]][]} */
const SCENES = [
  ["bowl", bowl, "predict"],
  ["props", props, "predict"],
  ["pile", pile, "predict"],
  ["correct", props, "correct"],
  ["spring", props, "spring"],
];

for (const [name, build, method] of SCENES) {
  test(`${name} has its pinned hash`, () => {
    const [, steps, pinned] = EXAMPLE.match(`\\("${name}",[^"]*? (\\d+), threads\\),\\s+(0x\\w+)`) ?? [];
    const world = build();
    world.configure({ method });
    let history = 0n;
    for (let step = 0; step < Number(steps); step++) {
      for (const time of new BigUint64Array(world.step(1 / 60).columns().time.buffer)) {
        history = BigInt.asUintN(64, (history << 7n) | (history >> 57n)) ^ time;
      }
    }
    assert.equal(`0x${(world.stateHash() ^ history).toString(16).padStart(16, "0")}`, pinned.replaceAll("_", ""));
  });
}
