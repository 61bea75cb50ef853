import { randomUUID } from "node:crypto";
import type { Environment } from "../../agents/agent.ts";
import type { Keeper, KeptProcess } from "../../keeper/client.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { SHELL_LIMITS, type Shell, type ShellSize } from "../../protocol/shell.ts";
import type { Workspaces } from "../workspaces/workspaces.ts";
import { KeptShell } from "./kept-shell.ts";
import { RUN_PREFIX } from "./run-id.ts";

type Description = Shell & { root: string };

/** Holds the shells of every workspace. Each is a run of the keeper's, so it outlives the host. */
export class Shells {
  readonly #keeper: Keeper;
  readonly #env: Environment;
  readonly #onChange: () => void;
  readonly #open = new Map<string, Description & { kept: KeptShell }>();

  constructor(keeper: Keeper, env: Environment, onChange: () => void) {
    this.#keeper = keeper;
    this.#env = env;
    this.#onChange = onChange;
  }

  attach(run: string): void {
    this.#follow(JSON.parse(run.slice(RUN_PREFIX.length)), this.#keeper.attach(run));
  }

  list(root: string): Shell[] {
    const own = [...this.#open.values()].filter((shell) => shell.root === root);
    return own.map(({ id, number }) => ({ id, number })).sort((a, b) => a.number - b.number);
  }

  /** `env` is added to the host's own. */
  open(root: string, size: ShellSize, env: Environment): Shell {
    const taken = this.list(root).map(({ number }) => number);
    if (taken.length >= SHELL_LIMITS.perWorkspace)
      throw new Refusal("limit", `A workspace can have ${SHELL_LIMITS.perWorkspace} shells. Close one first.`);
    const shell = { id: randomUUID(), number: 1 };
    while (taken.includes(shell.number)) shell.number++;
    const run = RUN_PREFIX + JSON.stringify({ ...shell, root });
    const variables = { ...this.#env, ...env, REINS_SHELL: shell.id };
    this.#follow({ ...shell, root }, this.#keeper.spawnShell(run, { cwd: root, ...size }, variables));
    return shell;
  }

  get(id: string): KeptShell {
    const shell = this.#open.get(id);
    if (!shell) throw new Refusal("not-found", "This shell has ended.");
    return shell.kept;
  }

  async end(id: string): Promise<void> {
    await this.#open.get(id)?.kept.end();
  }

  async endAllIn(root: string): Promise<void> {
    await Promise.all(this.list(root).map(({ id }) => this.end(id)));
  }

  /** Ends the shells of each workspace that has no chat left but archived ones. */
  async endUnused(workspaces: Workspaces): Promise<void> {
    const roots = new Set([...this.#open.values()].map(({ root }) => root));
    for (const root of roots) if (!(await workspaces.usersOf(root)).length) await this.endAllIn(root);
  }

  #follow(description: Description, process: KeptProcess): void {
    const kept = new KeptShell(process);
    this.#open.set(description.id, { ...description, kept });
    this.#onChange();
    void kept.ended.then(() => {
      this.#open.delete(description.id);
      this.#onChange();
    });
  }
}
