import { isDeepStrictEqual } from "node:util";
import { isMerging } from "../../protocol/branch.ts";
import type { Overview } from "../../protocol/overview.ts";
import type { BranchState, Workspace } from "../../protocol/workspace.ts";
import type { BranchMemory } from "../../workspace/branch-state.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { coalesce } from "../rpc/coalesce.ts";
import type { Services } from "../rpc/handler.ts";

/** Opening Home looks again at this many of the latest workspaces, unless they were read this recently. */
const RECHECK = { workspaces: 60, afterMs: 60_000 };

/** Reads branches from git, and keeps an overview of each. Git is asked only while a client wants to know. */
export class BranchReader {
  readonly #services: Services;
  readonly #shared = coalesce<BranchState | null>();
  readonly #memories = new Map<string, BranchMemory>();
  readonly #readAt = new Map<string, number>();
  /** These workspaces have changed since they were read. */
  readonly #changed = new Set<string>();
  /** These wait to be read in the background, each through its latest chat. */
  readonly #due = new Map<string, string>();
  /** The latest list of overviews covered these folders. */
  #listed = new Set<string>();
  #isRefreshing = false;

  constructor(services: Services) {
    this.#services = services;
    const { workspaces, chats, invalidations } = services;
    const outdate = ({ root }: Workspace) => {
      this.#changed.add(root);
      invalidations.publish("workspace/overviews");
    };
    workspaces.onChange(outdate);
    const lastSeen = new Map<string, { status: string; place: string }>();
    chats.onChange((event) => {
      if (event.type === "deleted") lastSeen.delete(event.id);
      if (event.type !== "chat") return;
      const { id, status, cwd, archived } = event.chat;
      const last = lastSeen.get(id);
      const place = `${archived} ${cwd}`;
      // The start of a turn changes no file, and asking git then would delay its first text.
      const hasPaused = status !== last?.status && status !== "running";
      if (hasPaused || (last && place !== last.place)) workspaces.of(event.chat).then(outdate, () => {});
      else if (!last && !this.#listed.has(cwd)) invalidations.publish("workspace/overviews");
      lastSeen.set(id, { status, place });
    });
  }

  /** The answer is never older than the call. */
  async read(chat: LiveChat): Promise<BranchState | null> {
    const workspace = await this.#services.workspaces.of(chat.state);
    const { root } = workspace;
    return this.#shared(`${root} ${chat.state.id}`, async () => {
      this.#changed.delete(root);
      this.#due.delete(root);
      const startedAt = performance.now();
      this.#readAt.set(root, startedAt);
      const memory = this.#memories.get(root) ?? {};
      this.#memories.set(root, memory);
      const state = await (await import("./state.ts")).branchState(this.#services, chat, memory);
      if (this.#readAt.get(root) === startedAt) this.#store(workspace, state);
      return state;
    });
  }

  /** Returns what was last known, by the folders of the chats that are not archived, and starts to bring that up to date. */
  async overviews(recheck: boolean): Promise<Record<string, Overview>> {
    const { chats, workspaces, journal } = this.#services;
    const records = journal.workspaces.all();
    const known = new Map<string, Overview | undefined>();
    const roots = new Set<string>();
    for (const chat of chats.list()) {
      if (chat.archived || known.has(chat.cwd)) continue;
      const { root, inRepository } = await workspaces.of(chat);
      const overview = records.get(root)?.overview;
      known.set(chat.cwd, overview);
      if (!inRepository || roots.has(root)) continue;
      roots.add(root);
      // Each step of a merge would outdate the answer, and its end asks again.
      if (isMerging(records.get(root)?.merge)) continue;
      const age = performance.now() - (this.#readAt.get(root) ?? Number.NEGATIVE_INFINITY);
      const isOld = age > RECHECK.afterMs && (recheck || !this.#readAt.has(root));
      if (this.#changed.has(root) || (isOld && (!overview || roots.size <= RECHECK.workspaces)))
        this.#due.set(root, chat.id);
    }
    this.#listed = new Set(known.keys());
    void this.#refresh();
    return Object.fromEntries([...known].flatMap(([cwd, overview]) => (overview ? [[cwd, overview]] : [])));
  }

  /** One workspace is read at a time, so that a long list does not crowd out the agents. */
  async #refresh(): Promise<void> {
    if (this.#isRefreshing) return;
    this.#isRefreshing = true;
    for (const [root, id] of this.#due) {
      this.#due.delete(root);
      try {
        await this.read(this.#services.chats.get(id));
      } catch {
        // The chat has gone, the host is stopping, or git fails there, which the chat's own screen reports.
      }
    }
    this.#isRefreshing = false;
  }

  #store(workspace: Workspace, state: BranchState | null): void {
    const { journal, invalidations } = this.#services;
    const overview = state ? overviewOf(workspace, state) : undefined;
    if (isDeepStrictEqual(overview, journal.workspaces.get(workspace.root).overview)) return;
    try {
      journal.workspaces.update(workspace.root, { overview });
      invalidations.publish("workspace/overviews");
    } catch {
      // A full disk must not keep anyone from reading a branch.
    }
  }
}

function overviewOf({ root, project }: Workspace, state: BranchState): Overview {
  const { branch, additions, deletions, merge, pr } = state;
  const hasWork = state.uncommitted > 0 || (state.ahead > 0 && !state.merged);
  return {
    root,
    branch,
    additions,
    deletions,
    work: root === project ? null : hasWork ? "unmerged" : state.merged ? "merged" : null,
    hasConflicts: state.conflicts.length > 0,
    hasUnpushedBase: !!state.unpushedBase,
    landedAt: merge?.state === "landed" ? merge.at : null,
    check: state.check?.state ?? null,
    pr: pr && { number: pr.number, state: pr.state, isFailing: pr.checks.some((check) => check.state === "failed") },
  };
}
