import { World, type WorldOptions } from "../../tests/support/world.ts";

export type Figure = {
  what: string;
  value: number;
  unit: string;
  /** Measured in the same run, in the same unit. */
  baseline?: { what: string; value: number };
  /** The target, as a value or as a multiple of the baseline. */
  atMost?: number;
  atMostTimes?: number;
};

/** What the runner hands to the `measure` that each file in `measures/` exports. */
export type Bench = {
  /** What follows a colon in the name, for a measure that can run one of its parts alone. */
  part?: string;
  report(figure: Figure): void;
  /** Runs when the measure ends, however it does. The last to be added goes first. */
  atEnd(ending: () => unknown): void;
};

/** The tests' machine of its own: a throwaway home, the scripted model and the built host. */
export async function openWorld(bench: Bench, options: WorldOptions = {}) {
  const world = new World();
  bench.atEnd(() => world.close());
  await world.open(options);
  return world;
}
