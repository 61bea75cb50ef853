import type { Environment } from "../../agents/agent.ts";
import type { Keeper } from "../../keeper/client.ts";
import { RUN_PREFIX } from "./run-id.ts";
import type { Shells } from "./shells.ts";

/** `loaded` is unset for as long as this host has had no shell. */
export function shellsOnDemand(keeper: Keeper, env: Environment, onChange: () => void) {
  const shells = {
    loaded: undefined as Shells | undefined,

    async load(): Promise<Shells> {
      const { Shells } = await import("./shells.ts");
      shells.loaded ??= new Shells(keeper, env, onChange);
      return shells.loaded;
    },

    /** Attaches to the shells that the last host left, and returns the ids of their runs. */
    async recover(): Promise<string[]> {
      const runs = (await keeper.held()).filter((run) => run.startsWith(RUN_PREFIX));
      for (const run of runs) (await shells.load()).attach(run);
      return runs;
    },
  };
  return shells;
}

export type ShellsOnDemand = ReturnType<typeof shellsOnDemand>;
