// Draws the table, and reads the keys and the pointer.

import { init } from "prall";
import { DT, HEIGHT, Table, WIDTH } from "./table.js";

await init();
const table = new Table();
const { world } = table;

const element = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const canvas = /** @type {HTMLCanvasElement} */ (element("canvas"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @type {Map<string | number, string>} What each key or finger that is down controls. */
const held = new Map();
const KEYS = new Map(
  Object.entries({ ArrowLeft: "left", KeyA: "left", ArrowRight: "right", KeyD: "right", Space: "pull" }),
);
let pulledAt = 0;

/** @type {(source: string | number, control: string | undefined) => void} */
function press(source, control) {
  if (!control || held.has(source)) return;
  held.set(source, control);
  if (control === "pull") pulledAt = world.time;
}

function release(/** @type {string | number} */ source) {
  if (held.get(source) === "pull") table.launch(Math.min(1, world.time - pulledAt));
  held.delete(source);
}

addEventListener("keydown", (event) => press(event.code, KEYS.get(event.code)));
addEventListener("keyup", (event) => release(event.code));
addEventListener("pointerdown", (event) => {
  const side = event.clientX < innerWidth / 2 ? "left" : "right";
  press(event.pointerId, table.isWaiting ? "pull" : side);
});
addEventListener("pointerup", (event) => release(event.pointerId));
addEventListener("pointercancel", (event) => held.delete(event.pointerId));
addEventListener("blur", () => held.clear());

/** @type {(points: Float64Array, corners: number) => Path2D} Segments or triangles. */
function path(points, corners) {
  const path = new Path2D();
  for (let index = 0; index < points.length / 2; index++) {
    path[index % corners ? "lineTo" : "moveTo"](points[2 * index], points[2 * index + 1]);
  }
  return path;
}

const figures = world.bodies().map((body) => ({
  body,
  outline: path(world.outline(body), 2),
  area: path(world.triangles(body), 3),
  colour: body === table.ball ? "#ffffff" : table.targets.has(body) ? "#ff5d8f" : "#4cc9f0",
}));

function draw() {
  pen.reset();
  const scale = canvas.width / (WIDTH + 0.1);
  pen.setTransform(scale, 0, 0, -scale, 0.05 * scale, (HEIGHT + 0.05) * scale);
  [pen.lineWidth, pen.lineCap] = [0.04, "round"];
  for (const { body, outline, area, colour } of figures) {
    const isLit = table.targets.has(body) && world.time - (table.hitAt.get(body) ?? -1) < 0.15;
    pen.save();
    pen.translate(...world.position(body));
    pen.rotate(world.rotation(body));
    pen.fillStyle = pen.strokeStyle = isLit ? "#ffe66d" : colour;
    pen.fill(area);
    pen.stroke(outline);
    pen.restore();
  }
  const launch = `${table.balls === 0 ? "Game over. " : ""}Hold Space or touch, and let go to launch`;
  element("#score").textContent = String(table.score);
  element("#balls").textContent = String(table.balls);
  element("#hint").textContent = table.isWaiting ? launch : "Flip with ← and →, or touch either side";
}

let [last, owed] = [performance.now(), 0];
requestAnimationFrame(function frame(now) {
  // Steps of one length make the game the same on every screen. After a pause it goes on where it was.
  [last, owed] = [now, Math.min(owed + (now - last) / 1000, 0.1)];
  const pressed = ["left", "right"].map((control) => [...held.values()].includes(control));
  for (; owed >= DT; owed -= DT) table.step(pressed);
  draw();
  requestAnimationFrame(frame);
});
