import { isDeepStrictEqual } from "node:util";
import { allRules } from "../../core/chat/launch-spec.ts";
import type { ChatState } from "../../core/chat/state.ts";
import { isWider } from "../../core/modes.ts";
import { isWorking } from "../../core/view.ts";
import type { Chat } from "../../protocol/chat.ts";
import type { SandboxMark, Workspace } from "../../protocol/workspace.ts";
import type { WorktreePlan } from "../../workspace/worktree-plan.ts";
import type { Services } from "../rpc/handler.ts";

type Needs = Pick<Services, "journal" | "chats" | "workspaces" | "histories">;

/**
 * Knows which workspaces hold what an agent wrote in Sandbox, so that Reins runs none of it with more access than that.
 * The mark is the workspace's: it outlasts a narrower mode and the worktree's removal, and holds whichever chat asks.
 */
export class SandboxedWork {
  readonly #services: Needs;

  constructor(services: Needs) {
    this.#services = services;
    services.chats.onChange((event) => {
      // If the disk is full, the chat's next change tries again.
      if (event.type === "chat" && worksInSandbox(event.chat)) this.#mark(event.chat).catch(() => {});
    });
  }

  /** Returns the rules that name the hosts which a job there may reach, or nothing if it needs no sandbox. */
  rulesFor({ root, project }: Pick<Workspace, "root" | "project">, askingChat?: string): string[] | undefined {
    const asking = askingChat ? this.#stateOf(askingChat) : undefined;
    // A person goes on working in their own checkout, so there the mark ends when its chat is put away.
    const isCurrent = (id: string) => this.#isOpen(id) || id === asking?.id || id === asking?.forkedFrom?.chat;
    const authors = this.#authors(root).filter((id) => root !== project || isCurrent(id));
    if (!authors.length) return undefined;
    const allowed = authors.flatMap((id) => this.#stateOf(id) ?? []).flatMap(allRules);
    return [...new Set([...allowed, ...(asking?.project?.rules ?? [])])];
  }

  /** Returns the mark that a new worktree gets from the workspace or the branch that it is made from, and from the main checkout. */
  async inheritedBy(plan: WorktreePlan, from: string, project: string): Promise<SandboxMark | undefined> {
    const refs = [plan.existed && plan.branch, plan.base];
    const chats = new Set<string>();
    for (const [root, { sandboxed }] of this.#services.journal.workspaces.all()) {
      if (sandboxed?.project !== project) continue;
      const { branch } = sandboxed;
      const isNamed = branch && refs.some((ref) => ref && `/${ref}`.endsWith(`/${branch}`));
      if (!isNamed && root !== from && root !== project) continue;
      for (const id of this.#authors(root)) if (root !== project || (await this.#hasChangedFiles(id))) chats.add(id);
    }
    return chats.size ? { chats: [...chats], project, branch: plan.branch } : undefined;
  }

  async #mark(chat: Chat): Promise<void> {
    const { journal, workspaces } = this.#services;
    for (const place of [chat, ...(chat.extraFolders ?? []).map((cwd) => ({ cwd, worktree: undefined }))]) {
      const { root, project } = await workspaces.of(place);
      const earlier = journal.workspaces.get(root).sandboxed;
      const chats = [...new Set([...(earlier?.chats ?? []), chat.id])];
      const branch = place.worktree?.branch ?? earlier?.branch;
      const sandboxed = { chats, project, ...(branch && { branch }) };
      if (!isDeepStrictEqual(sandboxed, earlier)) journal.workspaces.update(root, { sandboxed });
    }
  }

  /** A chat that a person has given a wider level could run its work itself, so it no longer counts. */
  #authors(root: string): string[] {
    const { chats = [] } = this.#services.journal.workspaces.get(root).sandboxed ?? {};
    return chats.filter((id) => !isWider(this.#stateOf(id)?.level ?? "sandbox", "sandbox"));
  }

  /** Without this, a question that was asked in the main checkout would confine the set-up of every new worktree. */
  async #hasChangedFiles(id: string): Promise<boolean> {
    const { chats, journal, histories } = this.#services;
    const chat = chats.find(id);
    if (!chat || chat.state.archived) return false;
    if (worksInSandbox(chat.public)) return true;
    await histories.of(chat.state.cwd).settled();
    return journal.changes.in(chat.state).turns(id).length > 0;
  }

  #isOpen(id: string): boolean {
    return this.#stateOf(id)?.archived === false;
  }

  #stateOf(id: string): ChatState | undefined {
    return this.#services.chats.find(id)?.state;
  }
}

/** A chat that waits for its first set-up has no process yet, so that set-up has the person's access. */
function worksInSandbox(chat: Chat): boolean {
  return chat.level === "sandbox" && (!!chat.terminal || (chat.agentPid !== null && isWorking(chat)));
}
