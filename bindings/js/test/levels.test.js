import assert from "node:assert/strict";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { World2, World3 } from "prall";
import { addLevel, initLevels, loadLevel, readLevel } from "prall/levels";
import { assertNear } from "./support.js";

const MAP = `<map orientation="orthogonal" width="2" height="2" tilewidth="10" tileheight="10">
<tileset firstgid="1" source="../sets/rock #1.tsx"/><layer name="Ground"><data encoding="csv">0,0,1,1</data></layer>
<objectgroup><object name="start" x="5" y="2"><point/></object>
<object name="exit" x="12" y="0" width="4" height="4"><properties><property name="to" value="cave"/></properties></object>
</objectgroup></map>`;
const TILESET = `<tileset><tile id="0"><objectgroup><object width="10" height="10"/></objectgroup></tile></tileset>`;

await initLevels();

test("a map is fetched with its tileset, and becomes named bodies", async (context) => {
  const folder = await mkdtemp(join(tmpdir(), "prall-"));
  context.after(() => rm(folder, { recursive: true }));
  for (const part of ["maps", "sets"]) await mkdir(join(folder, part));
  const path = join(folder, "maps/my map.tmx");
  await writeFile(path, MAP);
  await assert.rejects(loadLevel(path), /cannot read .*rock/);
  await writeFile(join(folder, "sets/rock #1.tsx"), TILESET);

  const level = await loadLevel(path, {
    scale: [1, -1],
    rules: [{ match: "exit", sensor: true }, { rollingFriction: 0.1 }],
  });
  const world = new World2();
  const bodies = addLevel(world, level);
  const hit = world.ray({ origin: level.markers[0].position, direction: [0, -1] });
  assert.equal(hit?.body, bodies.get("Ground"));
  assertNear(hit?.point, [5, -10]);
  assert.deepEqual(world.containing([14, -2], { sensors: true }), [bodies.get("exit")]);
  assert.equal(level.bodies.find(({ name }) => name === "exit")?.properties.to, "cave");
  assert.equal(level.bodies[0].body.rollingFriction, 0.1);
  assert.throws(() => addLevel(new World3(), level), /2D, but the world is in 3D/);
});

test("a model is read from memory", () => {
  const world = new World3();
  const bodies = addLevel(world, readLevel("a.obj", { "a.obj": "o roof\nv 0 3 0\nv 4 3 0\nv 0 3 4\nf 1 2 3\n" }));
  const hit = world.ray({ origin: [1, 0, 1], direction: [0, 1, 0] });
  assert.deepEqual([hit?.body, hit?.time], [bodies.get("roof"), 3]);
});

/** @type {(limits: object[], drives?: object[]) => import("prall/levels").Level} A cube at z = 1, joined to the origin. */
function door(limits, drives = []) {
  const physics = (/** @type {object} */ content) => ({ KHR_physics_rigid_bodies: content });
  const model = {
    asset: { version: "2.0" },
    extensions: {
      KHR_implicit_shapes: { shapes: [{ type: "box" }] },
      ...physics({ physicsJoints: [{ limits, drives }] }),
    },
    nodes: [
      { name: "pivot", extensions: physics({ joint: { connectedNode: 2, joint: 0 } }) },
      {
        name: "door",
        translation: [0, 0, 1],
        children: [2],
        extensions: physics({ motion: {}, collider: { geometry: { shape: 0 } } }),
      },
      { translation: [0, 0, -1] },
    ],
  };
  // As a build step would save it.
  return JSON.parse(JSON.stringify(readLevel("door.gltf", { "door.gltf": JSON.stringify(model) })));
}

const PIN = { linearAxes: [0, 1, 2], min: 0, max: 0 };
const HINGE = [PIN, { angularAxes: [1, 2], min: 0, max: 0 }, { angularAxes: [0], min: 0, max: 0.5 }];

test("a glTF file's joints come with their axes, limits, motors and lengths", () => {
  const motor = { type: "angular", mode: "force", axis: 0, velocityTarget: 0.1, damping: 1e6, maxForce: 1e6 };
  /** @type {[string, import("prall/levels").Level, number][]} Each with the farthest value of two seconds. */
  const cases = [
    ["hinge", door(HINGE), 0.5],
    ["hinge", door(HINGE, [motor]), 0.2],
    [
      "slider",
      door([
        { ...PIN, linearAxes: [0, 2] },
        { linearAxes: [1], min: -2, max: 0 },
        { angularAxes: [0, 1, 2], min: 0, max: 0 },
      ]),
      -2,
    ],
    ["rope", door([{ ...PIN, max: 3 }]), 3],
  ];
  for (const [kind, level, value] of cases) {
    const world = new World3({ gravity: [0, -10, 0] });
    const added = addLevel(world, level);
    const states = Array.from({ length: 120 }, () => world.step(1 / 60) && world.joint(added.joints.get("pivot") ?? 0));
    const joint = states.reduce((a, b) => (Math.abs(b.value) > Math.abs(a.value) ? b : a));
    assert.deepEqual([joint.kind, joint.a, joint.b], [kind, added.get("door"), undefined]);
    assertNear(joint.value, value, 1e-3);
  }
});

test("a level with a joint on a missing body adds nothing", () => {
  const [world, level] = [new World3(), door(HINGE)];
  level.joints.push({ ...level.joints[0], a: "gate" });
  assert.throws(() => addLevel(world, level), /joint on gate, but no body/);
  assert.deepEqual([world.size, world.joints()], [0, []]);
});

test("what cannot be read is named", () => {
  assert.throws(() => readLevel("maps/a.tmx", { "maps/a.tmx": MAP }), /also needs .*rock #1.tsx/);
  assert.throws(() => readLevel("a.txt", { "a.txt": "hello" }), /a.txt is not an OBJ/);
  assert.throws(() => readLevel("a.tmx", {}), /`files` must have .* a.tmx/);
  const files = { "a.tmx": MAP, "rock #1.tsx": TILESET };
  assert.throws(() => readLevel("a.tmx", files, { scale: NaN }), /`scale` must be finite/);
  assert.throws(() => readLevel("a.tmx", files, { rules: [{ friction: -1 }] }), /friction/);
});
