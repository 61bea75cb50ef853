import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { launchPlace, launchSpecOf } from "../../core/chat/launch-spec.ts";
import type { NextOwner, PrepareStep } from "../../core/chat/owner.ts";
import type { Prepared } from "../../core/chat/preparing.ts";
import type { Keeper } from "../../keeper/client.ts";
import type { Failure } from "../../protocol/chat.ts";
import { messageOf } from "../../protocol/refusal.ts";
import { isResumable, TRANSCRIPT_BEHIND } from "../history/resumable.ts";
import { readAtStart } from "../prewarm/prewarmed-agent.ts";
import type { Services } from "../rpc/handler.ts";
import { projectPath, readProject } from "../rules/projects.ts";
import type { LiveChat } from "./live-chat.ts";

export type PrepareServices = { keeper: Keeper } & Pick<
  Services,
  "journal" | "agents" | "folders" | "worktrees" | "setups" | "transcripts" | "prewarmed"
>;

type Preparation = {
  chat: LiveChat;
  next: NextOwner;
  /** This resolves once the chat's last process is gone, since two must never write one agent session. */
  previousEnded: Promise<unknown>;
  isCancelled(): boolean;
};

type StepRunner = (preparation: Preparation, services: PrepareServices) => Promise<Prepared>;

const LIVE_ELSEWHERE: Failure = {
  cause: "elsewhere",
  message: "A terminal has this agent session open. Close it there and retry, or fork the chat.",
};

const STEPS: Record<PrepareStep, { run: StepRunner; cause: Failure["cause"] }> = {
  setup: { run: awaitSetup, cause: "folder" },
  workspace: { run: readyWorkspace, cause: "folder" },
  catchUp: { run: readySession, cause: "agent" },
};

/** Carries out one step on the way from sleep to a process, a terminal or a job. It never rejects. */
export function runPrepareStep(step: PrepareStep, preparation: Preparation, services: PrepareServices) {
  return STEPS[step].run(preparation, services).catch((error) => failed(STEPS[step].cause, error));
}

async function awaitSetup({ chat, next }: Preparation, { worktrees, setups }: PrepareServices): Promise<Prepared> {
  const { cwd, worktree } = chat.state;
  // A set-up that is under way is joined at once. If it failed before that, this would run it a second time.
  if (!worktree || !setups.isUnderWay(worktree.path) || !existsSync(cwd)) await worktrees.ready(chat.state);
  const failure = await setups.waitFor(chat);
  if (!failure) return { step: "setup" };
  const remedy = " Run it again with `reins setup`, or go on without it with `reins setup --skip`.";
  return {
    step: "failed",
    failure: next.kind === "agent" ? failure : { ...failure, message: failure.message + remedy },
  };
}

async function readyWorkspace({ chat, next }: Preparation, services: PrepareServices): Promise<Prepared> {
  const { agents, folders, worktrees, prewarmed, keeper } = services;
  if (next.kind === "agent" && !prewarmed.claim(chat.state.id)) keeper.warm();
  await worktrees.ready(chat.state);
  const { cwd } = launchPlace(chat.state);
  const { trusted, config } = await folders.inspect(cwd, chat.state.agent);
  const path = await projectPath(cwd);
  const variables = await worktrees.variablesAt(cwd);
  // The rules are read last, as a chat hears of changes to them only once it knows its project.
  const ready = (): Prepared => {
    const project = readProject(services.journal, path, chat.state.agent);
    return { step: "workspace", trusted, skippedConfig: trusted ? [] : config, project, variables };
  };
  if (next.kind !== "agent") return ready();
  return agents.requireMode(chat.state.agent, chat.state.mode).then(ready, (error) => failed("mode", error));
}

async function readySession(preparation: Preparation, services: PrepareServices): Promise<Prepared> {
  const { chat, next, previousEnded, isCancelled } = preparation;
  const { agents, journal, transcripts, prewarmed } = services;
  const { id } = chat.state;
  await previousEnded;
  agents.requireAccount(chat.state.agent, chat.state.settings.account);
  if (next.kind !== "agent") {
    await transcripts.refresh(chat);
    if (next.kind === "terminal") await transcripts.readyForTerminal(chat);
    return { step: "catchUp", run: randomUUID() };
  }
  if (transcripts.isLive(chat.state)) return { step: "failed", failure: LIVE_ELSEWHERE };
  const resumes = next.turn.phase === "sent";
  if (resumes && !(await isResumable(chat, transcripts, journal.timeline))) {
    return { step: "failed", failure: TRANSCRIPT_BEHIND };
  }
  const agent = agents.of(chat.state);
  const mayAdopt = prewarmed.has(id) && !resumes;
  const [read] = await Promise.all([
    mayAdopt && readAtStart(agent, launchSpecOf(chat.state)),
    transcripts.refresh(chat),
  ]);
  if (next.turn.again && !isCancelled()) {
    const copy = await transcripts.copy(chat.state, { leftOut: [next.turn.id], hasPast: true });
    if (!isCancelled()) void chat.dispatch({ type: "promptTakenBack", copy });
  }
  const waiting = read && prewarmed.runIdFor({ spec: launchSpecOf(chat.state), read });
  if (!waiting && !isCancelled()) await prewarmed.drop(id);
  return { step: "catchUp", run: waiting || randomUUID() };
}

function failed(cause: Failure["cause"], error: unknown): Prepared {
  return { step: "failed", failure: { cause, message: messageOf(error) } };
}
