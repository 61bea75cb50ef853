import type { controlledTime } from "../support/time-control.ts";
import type { World } from "../support/world.ts";
import type { ModelLog, Strike } from "./audit.ts";
import { Connection } from "./connection.ts";

/** What the unattended work shares: the host's clock, which runs ahead, and the faults so far. */
export class Night {
  readonly struck: Strike[] = [];
  readonly connections: Connection[] = [];
  /** Once this is set, work that has begun is finished, and no more begins. */
  isOver = false;
  readonly #time: ReturnType<typeof controlledTime>;
  #aheadMs = 0;

  constructor(
    time: ReturnType<typeof controlledTime>,
    readonly modelLog: ModelLog,
  ) {
    this.#time = time;
  }

  now() {
    return Date.now() + this.#aheadMs;
  }

  advance(seconds: number) {
    this.#aheadMs += seconds * 1000;
    this.#time.advance(seconds);
  }

  connect(world: World) {
    const connection = new Connection(world);
    this.connections.push(connection);
    return connection;
  }

  /** Counts the faults of these kinds that struck between two times. */
  count(kinds: string[], start: number, end: number) {
    return this.struck.filter(({ fault, from, to }) => kinds.includes(fault) && to >= start && from <= end).length;
  }
}
