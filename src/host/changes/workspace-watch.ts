import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Workspace } from "../../protocol/workspace.ts";
import type { CheckoutWatcher } from "../../workspace/watcher.ts";
import type { Workspaces } from "../workspaces/workspaces.ts";

/** `checkout` tells the checkout that is watched from one that is made later in the same place. */
type Watch = { lookers: number; checkout: string; watcher: Promise<CheckoutWatcher> };

/** Watches a workspace only while a screen shows it, and reports its changes to `Workspaces`. */
export class WorkspaceWatch {
  readonly #workspaces: Workspaces;
  readonly #dataFolder: string;
  readonly #watches = new Map<string, Watch>();

  constructor(workspaces: Workspaces, dataFolder: string) {
    this.#dataFolder = dataFolder;
    this.#workspaces = workspaces;
    workspaces.onChange((workspace) => {
      const watch = this.#watches.get(workspace.root);
      if (!watch || watch.checkout === checkoutAt(workspace)) return;
      close(watch);
      Object.assign(watch, this.#open(workspace));
    });
  }

  /** `ready` resolves once every later change will be seen. */
  look(workspace: Workspace): { ready: Promise<unknown>; stop(): void } {
    const watch = this.#watches.get(workspace.root) ?? { lookers: 0, ...this.#open(workspace) };
    this.#watches.set(workspace.root, watch);
    watch.lookers++;
    const stop = () => {
      if (--watch.lookers) return;
      this.#watches.delete(workspace.root);
      close(watch);
    };
    return { ready: watch.watcher, stop };
  }

  #open(workspace: Workspace): Omit<Watch, "lookers"> {
    const watcher = this.#start(workspace);
    // A worktree may be gone, or not made yet. The queries that show it say so.
    watcher.catch(() => {});
    return { checkout: checkoutAt(workspace), watcher };
  }

  async #start(workspace: Workspace): Promise<CheckoutWatcher> {
    const { CheckoutWatcher } = await import("../../workspace/watcher.ts");
    const repository = await this.#workspaces.repository(workspace);
    const watcher = new CheckoutWatcher(repository, this.#dataFolder, () => this.#workspaces.changed(workspace));
    await watcher.start().catch((error) => {
      watcher.close();
      throw error;
    });
    return watcher;
  }
}

function checkoutAt({ root }: Workspace): string {
  const stats = existsSync(join(root, ".git")) ? statSync(root, { throwIfNoEntry: false }) : undefined;
  return `${stats?.ino} ${stats?.birthtimeMs}`;
}

function close({ watcher }: Watch): void {
  watcher.then((started) => started.close()).catch(() => {});
}
