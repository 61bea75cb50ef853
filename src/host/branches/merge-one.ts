import { squashMessage } from "../../core/commit-message.ts";
import { type MergeEntry, type MergeFailure, nameFiles } from "../../protocol/branch.ts";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import type { Workspace } from "../../protocol/workspace.ts";
import { findBase } from "../../workspace/base.ts";
import { commitOf } from "../../workspace/commit-graph.ts";
import { type Landing, land, MergeFailed } from "../../workspace/landing.ts";
import { editedSubmodules, workingTreeId } from "../../workspace/working-tree.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { appendNotice } from "../chats/notices.ts";
import { notAccepted } from "../commands/project-commands.ts";
import type { Services } from "../rpc/handler.ts";
import { holdingChats, openBranch } from "./branch-context.ts";
import type { MergeOptions } from "./merge-queue.ts";

type Turn = MergeOptions & Pick<Landing, "report"> & { requireWanted(): void };

/** A workspace that git can't read still joins the queue, where it fails with the reason while the rest go on. */
export async function describeBranch(
  services: Services,
  workspace: Workspace,
): Promise<Pick<MergeEntry, "branch" | "base" | "head">> {
  const repository = await services.workspaces.repository(workspace).catch(() => undefined);
  if (!repository) return { branch: null, base: null, head: "" };
  const [branch, base, head] = await Promise.all([
    repository.ask("branch", "--show-current"),
    findBase(repository, services.journal.workspaces.get(workspace.root).base),
    commitOf(repository, "HEAD"),
  ]);
  return { branch: branch || null, base: base?.branch ?? null, head };
}

/** Takes one chat's turn in the queue, and says on its timeline what became of it. */
export async function mergeOne(
  services: Services,
  chat: LiveChat,
  head: string,
  turn: Turn,
): Promise<Partial<MergeEntry>> {
  const notify = (text: string, detail?: string) => {
    // The chat may have been deleted meanwhile.
    if (services.chats.list().some(({ id }) => id === chat.state.id)) appendNotice(chat, { text, detail });
  };
  try {
    turn.report({ state: "updating", head });
    const landed = await landChat(services, chat, head, turn);
    const { base, commit, checked } = landed;
    if (commit) notify(`Merged into ${base} as ${commit.slice(0, 7)}${checked ? ", after its check passed" : ""}`);
    return { state: "landed", ...landed };
  } catch (error) {
    const failure: MergeFailure =
      error instanceof MergeFailed ? error.failure : { cause: "other", message: messageOf(error) };
    notify(`Not merged. ${failure.message}`);
    return { state: "failed", failure };
  }
}

async function landChat(services: Services, chat: LiveChat, head: string, turn: Turn) {
  const { workspaces, journal, checks, sandboxedWork } = services;
  const { workspace, repository } = await openBranch(services, chat, "A merge").catch((error) => {
    const isUntrusted = error instanceof Refusal && error.reason === "untrusted";
    throw isUntrusted ? new MergeFailed({ cause: "untrusted", message: error.message }) : error;
  });
  const command = turn.skipCheck ? undefined : checks.commandOf(workspace);
  if (command && !command.acceptedBy) throw notAccepted(command);

  async function check(): Promise<void> {
    const edited = (await editedSubmodules(repository)).map(({ path }) => path);
    if (edited.length) {
      const cause = "A submodule has uncommitted changes, which the check would see and the base would not get";
      throw new Refusal("conflict", `${cause}: ${nameFiles(edited)}. Commit or revert them first.`);
    }
    turn.requireWanted();
    let tree: string | undefined;
    const afterSetup = async () => {
      tree = await workingTreeId(repository);
      turn.requireWanted();
    };
    const running = checks.run(workspace, chat, turn.by, { afterSetup });
    const { passed, exitCode, job, tree: checked } = await running.finally(() => turn.requireWanted());
    if (exitCode === null) throw new Refusal("conflict", "Its check was stopped before it had ended.");
    if (!passed)
      throw new MergeFailed({ cause: "check", message: `Its check failed, with exit code ${exitCode}.`, job });
    if (checked !== tree) throw new Refusal("conflict", "Its files changed as the check began. Merge it again.");
  }

  return holdingChats(services, workspace, chat, "merge", () =>
    land({
      repository: sandboxedWork.rulesFor(workspace, chat.state.id) ? repository.withoutHooks() : repository,
      record: journal.workspaces.get(workspace.root),
      head,
      report: turn.report,
      squash: turn.squash ? (messages) => squashMessage(chat.state.title, messages) : undefined,
      check: command && check,
      inCheckout: async (root, work) => {
        const holder = { ...workspace, root };
        const result = await workspaces.inTurn(root, async () => work(await workspaces.repository(holder)));
        workspaces.changed(holder);
        return result;
      },
    }),
  );
}
