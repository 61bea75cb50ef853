import { existsSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import type { ProjectCommands } from "../../protocol/project-commands.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { appendNotice } from "../chats/notices.ts";
import { requireJobOutput } from "../jobs/job-output.ts";
import { sendLog } from "../jobs/send-log.ts";
import type { Caller } from "../rpc/caller.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import { setArchived } from "../workspaces/archive.ts";

/** `check/run` and `run/wait` answer with this much of the end of the output. */
const OUTPUT_CHARS = 200_000;

/** These methods are about a project's commands, and the jobs that run them. */
export function commandMethods(services: Services) {
  const { journal, chats, folders, workspaces, worktrees, invalidations, jobs, commands, setups, checks } = services;
  workspaces.onChange(({ root }) => invalidations.publishIn(root, "check/state"));

  const workspaceAt = async (path: string) => workspaces.of({ cwd: await folders.resolve(path) });

  async function describe(path: string): Promise<ProjectCommands> {
    const workspace = await workspaceAt(path);
    const { project } = workspace;
    let offer: ProjectCommands["offer"] = null;
    if (workspace.inRepository && commands.mayOffer(project)) {
      const main = await workspaces.repository({ ...workspace, root: project }).catch(() => undefined);
      if (main) offer = await (await import("./offer.ts")).guessOffer(main);
    }
    return { project, commands: commands.list(project), include: journal.projects.get(project).include ?? [], offer };
  }

  function afterChange(path: string): Promise<ProjectCommands> {
    invalidations.publish("commands/get", "check/state", "dev/list");
    return describe(path);
  }

  /** An archived chat's worktree may be gone, and nothing would remove it again if this brought it back. */
  async function requirePresent({ state }: LiveChat): Promise<void> {
    if (state.archived && !existsSync(state.cwd))
      throw new Refusal("conflict", "The chat is archived, and its worktree removed. Unarchive it first.");
    await worktrees.ready(state);
  }

  async function worktreeOf(chat: LiveChat): Promise<string> {
    const { worktree } = chat.state;
    if (!worktree) throw new Refusal("conflict", "Set-up is for worktrees, and this chat works in none.");
    await requirePresent(chat);
    return worktree.path;
  }

  /** Sends the prompt or runs the check that has waited for the set-up, in each chat of the worktree. */
  function resumeChats(root: string, caller: Caller, hadFailed: boolean): void {
    for (const { id, worktree, status, failure, archived } of chats.list()) {
      const isHeldBack = failure?.cause === "setup" || (failure?.cause === "check" && hadFailed);
      const waits = worktree?.path === root && status === "failed" && isHeldBack && !archived;
      if (waits) void chats.get(id).dispatch({ type: "retry", by: caller.actor });
    }
  }

  return {
    "job/read": ({ job, offset, stream }, caller) => {
      requireJobOutput(caller.actor);
      void sendLog(jobs, job, offset, stream);
      return null;
    },
    "job/stop": async ({ job }, caller) => {
      if (services.devServers.isServer(job) || services.ownCommands.isRunning(job)) caller.requireAccess("person");
      await jobs.stop(job);
      return null;
    },

    "run/start": async ({ chat, command }, caller) => {
      await requirePresent(chat);
      return { job: await services.ownCommands.start(chat, command, caller.actor) };
    },
    "run/wait": ({ job }) => services.ownCommands.wait(job, OUTPUT_CHARS),

    "commands/get": ({ path }) => describe(path),
    "commands/accept": async ({ path, seen }, caller) => {
      commands.accept((await workspaceAt(path)).project, caller.actor, seen);
      return afterChange(path);
    },
    "commands/save": async ({ path, changes, include }, caller) => {
      const { project } = await workspaceAt(path);
      // A broken file is refused before anything changes.
      commands.list(project);
      commands.save(project, caller.actor, changes, include);
      return afterChange(path);
    },

    "setup/state": ({ chat }) => {
      const setup = chat.state.worktree && journal.workspaces.get(chat.state.worktree.path).setup;
      const { state = "done", problem, wasSandboxed } = setup ?? {};
      return state === "failed" ? { state, problem, wasSandboxed } : { state };
    },
    "setup/run": async ({ chat, wait, outsideSandbox }, caller) => {
      if (outsideSandbox) caller.requireAccess("person");
      const root = await worktreeOf(chat);
      const hadFailed = journal.workspaces.get(root).setup?.state === "failed";
      const done = setups.runAgain(chat, root, { by: caller.actor, outsideSandbox });
      resumeChats(root, caller, hadFailed);
      const failure = wait ? await done : undefined;
      if (failure) throw new Refusal("unavailable", [failure.detail, failure.message].filter(Boolean).join("\n"));
      return chat.public;
    },
    "setup/skip": async ({ chat }, caller) => {
      const root = await worktreeOf(chat);
      const hadFailed = journal.workspaces.get(root).setup?.state === "failed";
      if (!setups.isReady(root)) {
        appendNotice(chat, { text: `Set-up was skipped by ${caller.actor.name}` });
        await setups.skip(root);
      }
      resumeChats(root, caller, hadFailed);
      return chat.public;
    },
    "teardown/run": async ({ chat }, caller) => {
      const { worktree, id } = chat.state;
      if (!worktree || !existsSync(worktree.path))
        throw new Refusal("conflict", "Teardown is for worktrees, and this chat has none.");
      const problem = await setups.tearDownNow(worktree.path, id, caller.actor);
      if (problem)
        throw new Refusal(
          "unavailable",
          `${problem.detail ?? problem.output ?? ""}\nThe teardown did not finish.`.trim(),
        );
      // The worktree of an archived chat was kept for this.
      if (chat.state.archived) await setArchived(services, chat, true);
      return chat.public;
    },

    "check/state": async ({ chat }) => checks.state(await workspaces.of(chat.state), chat),
    "check/run": async ({ chat }, caller) => {
      await requirePresent(chat);
      const result = await checks.run(await workspaces.of(chat.state), chat, caller.actor);
      return { ...result, output: stripVTControlCharacters(jobs.tail(result.job, OUTPUT_CHARS)) };
    },
  } satisfies Partial<Handlers>;
}
