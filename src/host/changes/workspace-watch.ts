import type { Workspace } from "../../protocol/workspace.ts";
import type { CheckoutWatcher } from "../../workspace/watcher.ts";
import type { Workspaces } from "../workspaces/workspaces.ts";

type Watch = { lookers: number; watcher: Promise<CheckoutWatcher> };

/** Watches a workspace only while a screen shows it, and reports its changes to `Workspaces`. */
export class WorkspaceWatch {
  readonly #workspaces: Workspaces;
  readonly #dataFolder: string;
  readonly #watches = new Map<string, Watch>();

  constructor(workspaces: Workspaces, dataFolder: string) {
    this.#dataFolder = dataFolder;
    this.#workspaces = workspaces;
  }

  /** `ready` resolves once every later change will be seen. */
  look(workspace: Workspace): { ready: Promise<unknown>; stop(): void } {
    const watch = this.#watches.get(workspace.root) ?? { lookers: 0, watcher: this.#start(workspace) };
    this.#watches.set(workspace.root, watch);
    watch.lookers++;
    const stop = () => {
      if (--watch.lookers) return;
      this.#watches.delete(workspace.root);
      watch.watcher.then((watcher) => watcher.close()).catch(() => {});
    };
    return { ready: watch.watcher, stop };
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
