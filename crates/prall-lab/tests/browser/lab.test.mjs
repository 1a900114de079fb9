// The built page in headless Chromium. LAB_PAGE names the folder that web/build wrote.

import assert from "node:assert/strict";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { Visitor } from "./visitor.mjs";

const BALL = [66, 133, 214];
const COLLISION = [52, 176, 84];
const ROCK = "v 0 0 0\nv 4 0 0\nv 0 0 4\nv 0 4 0\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
const CAVE = `dimensions = 3
body = [
  { name = "rock", shape = { type = "file", path = "meshes/rock.obj" } },
  { name = "ball", shape = { type = "ball", radius = 0.5 }, position = [1, 5, 1], velocity = [0, -9, 0] },
]`;
const MAP = `<map orientation="orthogonal" width="3" height="2" tilewidth="10" tileheight="10">
<tileset firstgid="1" source="../sets/rock.tsx"/><layer name="Ground"><data encoding="csv">1,0,1,1,1,1</data></layer></map>`;
const TILESET = `<tileset><tile id="0"><objectgroup><object width="10" height="10"/></objectgroup></tile></tileset>`;

let visitor;
before(async () => (visitor = await Visitor.arrive(process.env.LAB_PAGE, "?scene=two-bodies")));
after(() => visitor?.leave());
afterEach(() => assert.deepEqual(visitor.errors.splice(0), []));

const numbers = async (name) => (await visitor.read(name)).split(", ").map(Number);

function assertNear(actual, expected, tolerance) {
  expected.forEach((value, axis) => assert.ok(Math.abs(actual[axis] - value) <= tolerance, `${actual}, not ${expected}`));
}

test("the address chooses the scene, and a key finds its impact", async () => {
  await visitor.find("Mass of A");
  await visitor.page.keyboard.press("i");
  await visitor.find("B x 4.5");
  await visitor.find("total x 1");
});

test("a dragged ball steps into the floor and is taken back", async () => {
  await visitor.click("One ball");
  const unit = ((await visitor.find("Corner 2 of contour")).x - (await visitor.find("Corner 1 of contour")).x) / 12;
  await visitor.drag("Move ball", 1.5 * unit, 3.45 * unit);
  const [x, y] = await numbers("Position");
  assertNear([x, y], [0, -3.2], 0.05);

  // The ball touches at y = -3.4, and a step takes it down by 0.5 at a speed of 10.
  await visitor.click("Step");
  await visitor.find("Step 1");
  const depth = -3.4 - (y - 0.5);
  assertNear(await numbers("distError"), [depth], 1e-3);
  assertNear(await numbers("dtCorr"), [depth / 10], 1e-4);
  assertNear(await numbers("Position"), [x + 12 * (0.05 - depth / 10), -3.4], 1e-3);
  assert.equal(await visitor.read("Velocity"), "12, 10");
  assert.ok((await visitor.countPixels(COLLISION)) > 1000, "the green ball is on the screen");
});

test("the arrow and a corner can be dragged, and the scene saved", async () => {
  await visitor.click("One ball");
  const [ball, tip] = [await visitor.find("Move ball"), await visitor.find("Velocity of ball")];
  await visitor.drag("Velocity of ball", 2 * (ball.x - tip.x), 0);
  assertNear(await numbers("Velocity"), [-12, -10], 0.3);
  await visitor.drag("Corner 3 of contour", -80, 0);

  const [download] = await Promise.all([visitor.page.waitForEvent("download"), visitor.click("Save")]);
  const text = await readFile(await download.path(), "utf8");
  assert.equal(download.suggestedFilename(), "bounce.toml");
  assert.match(text, /velocity = \[-1[12]/);
  assert.match(text, /\[4\.\d+, (4|3\.9)/);
});

test("one click shows the failure", async () => {
  await visitor.click("Show the failure");
  await visitor.find("correct: the ball is outside");
  await visitor.find("predict: the ball is inside");
});

test("dropped files open in 3D, and a bad one keeps the scene", async () => {
  await visitor.drop({ "rock.obj": ROCK, "cave.toml": CAVE });
  await visitor.find("Scene: cave.toml");
  await visitor.settle();
  assert.ok((await visitor.countPixels(BALL)) > 100, "the ball is on the screen");
  await visitor.click("Next impact");
  assert.equal(await visitor.read("Normal"), "0.5774, 0.5774, 0.5774");

  await visitor.drop({ "bad.toml": "dimensions = 2\ngravty = 1" });
  await visitor.find(/bad\.toml.*gravty/s);
  await visitor.find("Scene: cave.toml");
});

test("the Open button asks for a file", async () => {
  const [chooser] = await Promise.all([visitor.page.waitForEvent("filechooser"), visitor.click("Open")]);
  await chooser.setFiles({ name: "rock.obj", mimeType: "text/plain", buffer: Buffer.from(ROCK) });
  await visitor.find("Scene: rock.obj");
});

test("the viewer excludes what it does not see", async () => {
  await visitor.click("Rooms and viewer");
  const excluded = async (step) => {
    await visitor.click("Step");
    await visitor.find(`Step ${step}`);
    return Number((await visitor.find(/^Bodies outside the view/)).text.split(": ")[1]);
  };
  const before = await excluded(1);
  await visitor.drag("Move viewer 0", 300, 0);
  assert.ok((await excluded(2)) > before + 50);
});

test("every portal of the lesson closes and opens", async () => {
  await visitor.click("Rooms and viewer");
  for (const portal of [0, 0, 1, 1, 2, 2]) await visitor.click(`Open or close portal ${portal}`);
  await visitor.click("Step");
  await visitor.find("Step 1");
  assert.ok(!(await visitor.page.evaluate(() => window.lab.widgets().some(([text]) => text === "Dismiss"))));
});

test("a map asks for its tileset by name, or comes with it in a folder", async (context) => {
  await visitor.drop({ "lone.tmx": MAP });
  await visitor.find(/lone\.tmx needs rock\.tsx/);
  await visitor.drop({ "rock.tsx": TILESET });
  await visitor.find("Scene: lone.tmx");

  const folder = await mkdtemp(join(tmpdir(), "lab-"));
  context.after(() => rm(folder, { recursive: true }));
  for (const [name, text] of Object.entries({ "maps/pit.tmx": MAP, "sets/rock.tsx": TILESET, "sets/rock.png": "" })) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text);
  }
  await visitor.dropFolder(folder);
  await visitor.find("Scene: pit.tmx");
  await visitor.find("Only Ground");
});

test("a phone with a pixel ratio of 2 drags the ball, and a crash shows a message", async (context) => {
  const screen = { viewport: { width: 390, height: 780 }, deviceScaleFactor: 2, isMobile: true };
  const phone = await Visitor.arrive(process.env.LAB_PAGE, "", screen);
  context.after(() => phone.leave());
  assert.equal(await phone.page.evaluate(() => innerWidth), 390);
  const unit = ((await phone.find("Corner 2 of contour")).x - (await phone.find("Corner 1 of contour")).x) / 12;
  await phone.drag("Move ball", 3 * unit, 0);
  await phone.click("Impact");
  assertNear((await phone.read("Position")).split(", ").map(Number), [1.5, 0.25], 0.1);
  assert.deepEqual(phone.errors, []);

  // What a panic in WebAssembly comes to.
  await phone.page.evaluate(() => dispatchEvent(new ErrorEvent("error", { error: new WebAssembly.RuntimeError("unreachable") })));
  assert.match(await phone.page.innerText("body"), /has stopped/);
});
