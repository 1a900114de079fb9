// The scenes of the race, as plain data that every engine builds from.

/**
 * @typedef {{ at: number[], radius?: number, half?: number[], velocity?: number[] }} Piece
 *   A ball by its radius, or a box by its half extents.
 * @typedef {{ a: number, b: number | null, anchor: number[] }} Pin
 *   A hinge in 2D and a ball joint in 3D, between two of the pieces or to the world.
 * @typedef {object} Scene
 * @property {string} name
 * @property {2 | 3} dimensions
 * @property {number} gravity Downwards.
 * @property {number} restitution
 * @property {number} friction
 * @property {Piece[]} walls
 * @property {Piece[]} pieces
 * @property {Pin[]} pins
 * @property {number} steps
 * @typedef {{ step(): void, positions(): ArrayLike<number>[], speeds(): number[], free(): void }} Runner
 */

export const DT = 1 / 60;

/** Park and Miller's generator, from -1 to 1. */
function randomNumbers() {
  let state = 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2 ** 30 - 1;
  };
}

/**
 * Thick walls around the cube from the origin to `size` on every axis.
 * @param {2 | 3} dimensions
 * @param {number} size
 * @returns {Piece[]}
 */
function room(dimensions, size) {
  const axes = [0, 1, 2].slice(0, dimensions);
  return axes.flatMap((across) =>
    [-1, size + 1].map((place) => ({
      at: axes.map((axis) => (axis === across ? place : size / 2)),
      half: axes.map((axis) => (axis === across ? 1 : size / 2 + 2)),
    })),
  );
}

/**
 * The middles of the first `count` cells of a grid that is `side` cells wide, layer by layer from the floor.
 * @param {2 | 3} dimensions
 * @param {number} count
 * @param {number} side
 */
function cells(dimensions, count, side) {
  return Array.from({ length: count }, (_, index) => {
    const [x, rest] = [index % side, Math.floor(index / side)];
    return (dimensions === 2 ? [x, rest] : [x, Math.floor(rest / side), rest % side]).map((cell) => cell + 0.5);
  });
}

/** @type {(dimensions: 2 | 3) => Scene} 5,000 elastic balls without gravity. */
function gas(dimensions) {
  const [random, side] = [randomNumbers(), dimensions === 2 ? 71 : 18];
  const pieces = cells(dimensions, 5000, side).map((at) => ({
    at,
    radius: 0.15,
    velocity: at.map(() => 2 * random()),
  }));
  const walls = room(dimensions, side);
  return { name: "gas", dimensions, gravity: 0, restitution: 1, friction: 0, walls, pieces, pins: [], steps: 300 };
}

/** @type {(dimensions: 2 | 3) => Scene} 1,000 balls and boxes that fall into a heap. Nothing sleeps. */
function heap(dimensions) {
  const [random, side] = [randomNumbers(), dimensions === 2 ? 40 : 12];
  const pieces = cells(dimensions, 1000, side).map((cell, index) => {
    const at = cell.map((middle) => middle + 0.1 * random());
    return random() + (index % 2) > 0.5 ? { at, radius: 0.35 } : { at, half: at.map(() => 0.3) };
  });
  const walls = room(dimensions, side);
  return { name: "heap", dimensions, gravity: 10, restitution: 0, friction: 0.5, walls, pieces, pins: [], steps: 300 };
}

/** @type {(dimensions: 2 | 3) => Scene} 20 chains of 20 links that swing down from the horizontal. */
function chains(dimensions) {
  /** @type {[Piece[], Pin[]]} */
  const [pieces, pins] = [[], []];
  for (let index = 0; index < 400; index++) {
    const [chain, link] = [Math.floor(index / 20), index % 20];
    const point = (/** @type {number} */ along) => [25 * chain + 0.5 * (link + along), 0, 0].slice(0, dimensions);
    pieces.push({ at: point(0.5), half: [0.2, 0.05, 0.05].slice(0, dimensions) });
    pins.push({ a: index, b: link === 0 ? null : index - 1, anchor: point(0) });
  }
  return {
    name: "chains",
    dimensions,
    gravity: 10,
    restitution: 0,
    friction: 0.5,
    walls: [],
    pieces,
    pins,
    steps: 300,
  };
}

export const SCENES = [gas, heap, chains].flatMap((make) => [make(2), make(3)]);
