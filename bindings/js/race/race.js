// Races prall against other engines in Node: `node race.js [scene or engine ...]`, after `npm run build` above.
// It prints the processor time of a step, and a figure that shows whether an engine did the same work.

import { ENGINES } from "./engines.js";
import { SCENES } from "./scenes.js";

/** @import { Runner, Scene } from "./scenes.js" */

/** The first also lets the JavaScript engine compile. Each turn counts with its fastest round. */
const ROUNDS = 3;

/** The engines take turns of so many steps, so that other work on the machine slows them alike. */
const TURN = 30;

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

/** @type {(runner: Runner) => number} The processor time of a turn, in milliseconds. */
function takeTurn(runner) {
  const start = process.cpuUsage();
  for (let step = 0; step < TURN; step++) runner.step();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

console.log("| Scene | Engine | ms per step | Against the first | Outcome |\n|---|---|---|---|---|");
for (const scene of chosen(SCENES)) {
  const engines = chosen(ENGINES).filter(({ dimensions }) => dimensions.includes(scene.dimensions));
  const turns = engines.map(() => Array(scene.steps / TURN).fill(Infinity));
  let outcomes = [""];
  for (let round = 0; round < ROUNDS; round++) {
    const runners = engines.map(({ build }) => build(scene));
    for (let turn = 0; turn < scene.steps / TURN; turn++) {
      for (const [index, times] of turns.entries()) times[turn] = Math.min(times[turn], takeTurn(runners[index]));
    }
    outcomes = runners.map((runner) => outcome(scene, runner));
    for (const runner of runners) runner.free();
  }
  const times = turns.map((times) => sum(times) / scene.steps);
  for (const [index, { name }] of engines.entries()) {
    const [time, ratio] = [times[index].toFixed(2), (times[index] / times[0]).toFixed(2)];
    console.log(`| ${[`${scene.name}, ${scene.dimensions}D`, name, time, ratio, outcomes[index]].join(" | ")} |`);
  }
}
