import type { Chat } from "../../protocol/chat.ts";
import type { ChatSettings } from "../../protocol/chat-settings.ts";
import type { AgentOption } from "../../protocol/host.ts";
import type { Actor } from "../../protocol/request.ts";
import { type GrantedMode, type ModeState, startingMode } from "../modes.ts";
import { leftUsdOf } from "./shared-budget.ts";
import type { ChatState } from "./state.ts";

/** A change names only what differs. `among` holds the agent's options, for a chat that has had none reported. */
export type SettingsChange = Partial<Pick<ChatSettings, "model" | "effort" | "options">> & {
  option?: { id: string; value: string; among?: AgentOption[] };
  folder?: { path: string; added: boolean; by: Actor };
};

/** The launch spec is all that a process starts with. Whatever starts or compares a process takes it whole. */
export type LaunchSpec = ChatSettings & {
  chatId: string;
  agent: string;
  cwd: string;
  mode: GrantedMode;
  /** The process resumes this agent session, or begins a new one if it is `null`. */
  sessionId: string | null;
  rules: string[];
  /** The folder's own configuration may run. */
  trusted: boolean;
  /** The process gets these in its environment, as the project's commands do. */
  variables?: Record<string, string>;
  /** The agent is held tighter than by Plan: not even the person's own allow rules let it write. */
  readOnly?: boolean;
  /** The chat has cost this much so far. */
  spentUsd: number;
  /** This much of its budget is left. An agent that can stops itself there, in the middle of a turn. */
  leftUsd?: number;
};

type Launchable = ModeState &
  Pick<ChatState, "budget"> &
  Pick<LaunchSpec, "variables"> &
  Pick<
    ChatState,
    | "id"
    | "agent"
    | "cwd"
    | "launchedIn"
    | "agentSessionId"
    | "settings"
    | "rules"
    | "project"
    | "trusted"
    | "usage"
    | "reviews"
  >;

/** The agent gets the chat's own rules and its project's as one list. */
export function allRules({ rules, project }: Pick<Chat, "rules" | "project">): string[] {
  return [...new Set([...rules, ...(project?.rules ?? [])])];
}

export function withFolder(folders: string[] = [], { path, added }: { path: string; added: boolean }): string[] {
  return added ? [...new Set([...folders, path])] : folders.filter((other) => other !== path);
}

/** Returns where the chat's processes start, which decides trust and rules wherever the agent goes from there. */
export function launchPlace(chat: Pick<Chat, "cwd" | "worktree" | "launchedIn">): Pick<Chat, "cwd" | "worktree"> {
  return chat.launchedIn ?? { cwd: chat.cwd, worktree: chat.worktree };
}

export function launchSpecOf(state: Launchable): LaunchSpec {
  const { id: chatId, agent, agentSessionId: sessionId, settings, trusted, variables, usage } = state;
  const { cwd } = launchPlace(state);
  const rules = allRules(state);
  const mode = startingMode({ how: "resume", source: state });
  const leftUsd = leftUsdOf(state) ?? 0;
  const cost = { spentUsd: usage.costUsd, ...(leftUsd > 0 && { leftUsd }) };
  return {
    ...settings,
    ...(state.reviews && { readOnly: true }),
    chatId,
    agent,
    cwd,
    mode,
    sessionId,
    rules,
    trusted,
    variables,
    ...cost,
  };
}
