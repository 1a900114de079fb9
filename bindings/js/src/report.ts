import { vector } from "./arrays.js";
import type { BodyId, Dimensions, JointId, Site, Vector } from "./values.js";

/** Two bodies have struck each other. */
export interface Impact<D extends Dimensions> {
  /** On the world's clock. */
  time: number;
  a: BodyId;
  b: BodyId;
  point: Vector<D>;
  /** Of unit length, from `a` to `b`. */
  normal: Vector<D>;
  /** The momentum that they exchanged along the normal. */
  impulse: number;
  /** Of the fixed body, or of `a` if both move. */
  site: Site;
  /** The segment, triangle or child of `a`'s shape that was hit; 0 for a simple shape. */
  partA: number;
  partB: number;
}

/** Something that happened in a step. `begin` and `end` are those of lasting contact. */
export type Event<D extends Dimensions> =
  | ({ kind: "impact" } & Impact<D>)
  | { kind: "enter" | "exit"; time: number; sensor: BodyId; body: BodyId; part: number }
  | { kind: "begin" | "end"; time: number; a: BodyId; b: BodyId }
  | { kind: "break"; time: number; joint: JointId }
  | { kind: "portal" | "other"; time: number; body: BodyId };

/** What the numbers in the column `kind` stand for. */
export const EVENT_KINDS = ["impact", "enter", "exit", "begin", "end", "portal", "break", "other"] as const;

/** A step's events as columns. What a kind of event lacks is 0. */
export interface EventColumns {
  /** An index into `EVENT_KINDS`. */
  kind: Uint8Array;
  time: Float64Array;
  /** The first body, the sensor or the joint. */
  a: Float64Array;
  b: Float64Array;
  impulse: Float64Array;
  /** Two or three numbers for each event. */
  point: Float64Array;
  normal: Float64Array;
}

// The layout that `native/src/report.rs` writes: the counts, and then a row for each event.
const COUNTS = 6;
const [KIND, TIME, A, B, PART_A, PART_B, IMPULSE, SITE, POINT] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const NO_EVENTS = new Float64Array(0);

/** The events of a step, and a count of every limit that it reached. Later steps do not change it. */
export class Report<D extends Dimensions> {
  /** How often a body lost time to the work limit. It was held where it was, and kept its velocity. */
  readonly stalls: number;
  /** How often a body in lasting contact was stopped by more load than the solver could carry. */
  readonly squeezes: number;
  /** How often a kinematic body pressed into a dynamic one that could not give way. */
  readonly crushes: number;
  /** How often a restitution above 1 counted as 1, because the speed would have passed 1e30. */
  readonly runaways: number;
  /** How often the joints of a mechanism could not all be met, and gave way. */
  readonly strains: number;
  /** The bodies that were too fast for the method, and so may have tunnelled. Zero under "predict". */
  readonly tooFast: number;
  /** The number of events. */
  readonly length: number;
  readonly #dimensions: number;
  readonly #width: number;
  readonly #rows: Float64Array;

  /** @internal `numbers` lie in the WebAssembly's memory. */
  constructor(dimensions: D, numbers: Float64Array) {
    [this.stalls, this.squeezes, this.crushes] = [numbers[0], numbers[1], numbers[2]];
    [this.runaways, this.strains, this.tooFast] = [numbers[3], numbers[4], numbers[5]];
    this.#dimensions = dimensions;
    this.#width = POINT + 2 * dimensions;
    this.#rows = numbers.length > COUNTS ? numbers.slice(COUNTS) : NO_EVENTS;
    this.length = this.#rows.length / this.#width;
  }

  /** The impacts, in time order. */
  impacts(): Impact<D>[] {
    const impacts: Impact<D>[] = [];
    for (let start = 0; start < this.#rows.length; start += this.#width) {
      if (EVENT_KINDS[this.#rows[start + KIND]] === "impact") impacts.push(this.#impact(start));
    }
    return impacts;
  }

  /** Every event, in time order. */
  events(): Event<D>[] {
    return Array.from({ length: this.length }, (_, index) => this.#event(index * this.#width));
  }

  /** Every event in typed arrays, which is cheaper where there are thousands. */
  columns(): EventColumns {
    const column = (first: number, width = 1): Float64Array => {
      const cells = new Float64Array(this.length * width);
      for (let row = 0; row < this.length; row++) {
        for (let axis = 0; axis < width; axis++)
          cells[row * width + axis] = this.#rows[row * this.#width + first + axis];
      }
      return cells;
    };
    const axes = this.#dimensions;
    return {
      kind: new Uint8Array(column(KIND)),
      time: column(TIME),
      a: column(A),
      b: column(B),
      impulse: column(IMPULSE),
      point: column(POINT, axes),
      normal: column(POINT + axes, axes),
    };
  }

  #vector(start: number): Vector<D> {
    const rows = this.#rows;
    return vector(this.#dimensions, rows[start], rows[start + 1], rows[start + 2], 0) as Vector<D>;
  }

  #impact(start: number): Impact<D> {
    const rows = this.#rows;
    return {
      time: rows[start + TIME],
      a: rows[start + A],
      b: rows[start + B],
      point: this.#vector(start + POINT),
      normal: this.#vector(start + POINT + this.#dimensions),
      impulse: rows[start + IMPULSE],
      site: rows[start + SITE] ? "convex" : "concave",
      partA: rows[start + PART_A],
      partB: rows[start + PART_B],
    };
  }

  #event(start: number): Event<D> {
    const rows = this.#rows;
    const [kind, time, a, b] = [EVENT_KINDS[rows[start + KIND]], rows[start + TIME], rows[start + A], rows[start + B]];
    switch (kind) {
      case "impact":
        return { kind, ...this.#impact(start) };
      case "enter":
      case "exit":
        return { kind, time, sensor: a, body: b, part: rows[start + PART_A] };
      case "begin":
      case "end":
        return { kind, time, a, b };
      case "break":
        return { kind, time, joint: a };
      default:
        return { kind, time, body: b };
    }
  }
}
