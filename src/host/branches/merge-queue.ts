import { randomUUID } from "node:crypto";
import pLimit from "p-limit";
import { isMerging, type MergeEntry } from "../../protocol/branch.ts";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import type { Actor } from "../../protocol/request.ts";
import type { Workspace } from "../../protocol/workspace.ts";
import { FolderQueues } from "../../workspace/folder-queues.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { appendNotice } from "../chats/notices.ts";
import type { Services } from "../rpc/handler.ts";

export type MergeOptions = { squash?: boolean; skipCheck?: boolean; by: Actor };

type Pending = { entry: MergeEntry; done: Promise<MergeEntry>; isCancelled: boolean; settle(entry: MergeEntry): void };

const INTERRUPTED = "The host stopped before this merge had ended. If the branch has not landed, merge it again.";
const CANCELLED = "It was taken out of the queue.";

const load = () => import("./merge-one.ts");

/** Lands branches one at a time in each project. Each workspace's record has its last entry. */
export class MergeQueue {
  readonly #services: Services;
  readonly #projects = new FolderQueues();
  /** These are the entries that wait or run, by the root of their workspace. */
  readonly #pending = new Map<string, Pending>();
  /** Requests join the queue in the order in which they came. */
  readonly #admission = pLimit(1);

  constructor(services: Services) {
    this.#services = services;
  }

  list(): MergeEntry[] {
    const records = [...this.#services.journal.workspaces.all().values()];
    return records.flatMap(({ merge }) => merge ?? []).sort((a, b) => a.at - b.at);
  }

  /** A workspace that is in the queue already keeps its place. */
  add(requests: { chat: LiveChat; expect?: string }[], options: MergeOptions): Promise<MergeEntry[]> {
    return this.#admission(async () => {
      const { describeBranch } = await load();
      const described = [];
      for (const { chat, expect } of requests) {
        const workspace = await this.#services.workspaces.of(chat.state);
        const branch = await describeBranch(this.#services, workspace);
        described.push({ chat, workspace, branch: { ...branch, head: expect ?? branch.head } });
      }
      const now = Date.now();
      const entries = described.map(({ chat, workspace, branch }, index) => {
        const entry: MergeEntry = {
          id: randomUUID(),
          chat: chat.state.id,
          ...branch,
          state: "waiting",
          at: now + index,
        };
        return (this.#pending.get(workspace.root) ?? this.#enqueue(workspace, chat, entry, options)).entry;
      });
      return [...new Set(entries)];
    });
  }

  async wait(id: string): Promise<MergeEntry> {
    const pending = [...this.#pending.values()].find(({ entry }) => entry.id === id);
    const result = pending?.done ?? this.list().find((entry) => entry.id === id);
    if (!result)
      throw new Refusal("not-found", "That merge is no longer known. `reins branch` shows where its chat stands.");
    return result;
  }

  async cancel(workspace: Workspace): Promise<void> {
    const { journal, setups, workspaces } = this.#services;
    const pending = this.#pending.get(workspace.root);
    if (pending) {
      pending.isCancelled = true;
      if (pending.entry.state === "waiting") this.#end(workspace, pending, failed(pending.entry, CANCELLED));
      if (pending.entry.state === "checking") await setups.stopJobs(workspace.root);
      if ((await pending.done).state === "landed")
        throw new Refusal("conflict", "It is too late: the branch has landed.");
    }
    if (!this.#pending.has(workspace.root)) journal.workspaces.update(workspace.root, { merge: undefined });
    workspaces.changed(workspace);
  }

  #enqueue(workspace: Workspace, chat: LiveChat, entry: MergeEntry, options: MergeOptions): Pending {
    let settle: Pending["settle"] = () => {};
    const done = new Promise<MergeEntry>((resolve) => {
      settle = resolve;
    });
    const pending: Pending = { entry, done, isCancelled: false, settle };
    this.#save(workspace, pending, entry);
    this.#pending.set(workspace.root, pending);
    const requireWanted = () => {
      if (pending.isCancelled) throw new Refusal("conflict", CANCELLED);
    };
    const report = (progress: Partial<MergeEntry>) => {
      requireWanted();
      this.#save(workspace, pending, { ...pending.entry, ...progress });
    };
    this.#projects
      .run(workspace.project, async () => {
        const { mergeOne } = await load();
        if (pending.isCancelled) return;
        const outcome = await mergeOne(this.#services, chat, entry.head, { ...options, report, requireWanted });
        this.#end(workspace, pending, { ...pending.entry, ...outcome });
      })
      .catch((error) => {
        // The journal may be what failed, so the entry ends without a write.
        if (this.#pending.get(workspace.root) === pending) this.#pending.delete(workspace.root);
        settle(failed(pending.entry, messageOf(error)));
      });
    return pending;
  }

  #end(workspace: Workspace, pending: Pending, entry: MergeEntry): void {
    this.#pending.delete(workspace.root);
    pending.settle(entry);
    this.#save(workspace, pending, entry);
  }

  #save(workspace: Workspace, pending: Pending, merge: MergeEntry): void {
    pending.entry = merge;
    this.#services.journal.workspaces.update(workspace.root, { merge });
    this.#services.workspaces.changed(workspace);
  }
}

/** The last host's git may still be at work, and what a person asked for may no longer hold, so no merge is taken up. */
export async function endInterruptedMerges({ journal, chats }: Pick<Services, "journal" | "chats">): Promise<void> {
  for (const [root, { merge }] of journal.workspaces.all()) {
    if (!merge || !isMerging(merge)) continue;
    journal.workspaces.update(root, { merge: failed(merge, INTERRUPTED) });
    const chat = chats.find(merge.chat);
    if (chat) appendNotice(chat, { text: INTERRUPTED });
  }
}

function failed(entry: MergeEntry, message: string): MergeEntry {
  return { ...entry, state: "failed", failure: { cause: "other", message } };
}
