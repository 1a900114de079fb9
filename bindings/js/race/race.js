// Races prall against other engines in Node: `node race.js [scene or engine ...]`, after `npm run build` above.
// It prints the processor time of a step, and a figure that shows whether an engine did the same work.

import { ENGINES } from "./engines.js";
import { SCENES } from "./scenes.js";

/** @import { Runner, Scene } from "./scenes.js" */

/** The first also lets the JavaScript engine compile. The fastest counts. */
const ROUNDS = 3;

const sum = (/** @type {number[]} */ numbers) => numbers.reduce((total, number) => total + number, 0);

/** @type {(scene: Scene, runner: Runner) => string} */
function outcome({ name, pieces, pins }, runner) {
  if (name === "gas") {
    const before = sum(pieces.map(({ velocity = [] }) => Math.hypot(...velocity) ** 2));
    return `energy ${((100 * sum(runner.speeds().map((speed) => speed ** 2))) / before).toFixed(1)} %`;
  }
  const places = runner.positions();
  if (name === "heap") return `mean height ${(sum(places.map((place) => place[1])) / places.length).toFixed(2)}`;
  const apart = (/** @type {number} */ a, /** @type {number} */ b) =>
    Math.hypot(...Array.from(places[a], (value, axis) => value - places[b][axis]));
  return `links up to ${Math.max(...pins.map(({ a, b }) => (b === null ? 0 : apart(a, b)))).toFixed(3)} apart, of 0.5`;
}

/** @type {<T extends { name: string }>(all: T[]) => T[]} Those named on the command line, or all. */
function chosen(all) {
  const named = all.filter(({ name }) => process.argv.includes(name));
  return named.length > 0 ? named : all;
}

console.log("| Scene | Engine | ms per step | Against the first | Outcome |\n|---|---|---|---|---|");
for (const scene of chosen(SCENES)) {
  let first;
  for (const { name, build } of chosen(ENGINES).filter(({ dimensions }) => dimensions.includes(scene.dimensions))) {
    let [fastest, told] = [Infinity, ""];
    for (let round = 0; round < ROUNDS; round++) {
      const [runner, start] = [build(scene), process.cpuUsage()];
      for (let step = 0; step < scene.steps; step++) runner.step();
      const { user, system } = process.cpuUsage(start);
      [fastest, told] = [Math.min(fastest, (user + system) / 1000 / scene.steps), outcome(scene, runner)];
      runner.free();
    }
    first ??= fastest;
    const cells = [`${scene.name}, ${scene.dimensions}D`, name, fastest.toFixed(2), (fastest / first).toFixed(1), told];
    console.log(`| ${cells.join(" | ")} |`);
  }
}
