import type { ChatSettings } from "../../protocol/chat-settings.ts";
import type { AgentOption } from "../../protocol/host.ts";
import { type GrantedMode, type ModeState, startingMode } from "../modes.ts";
import type { ChatState } from "./state.ts";

/** A change names only what differs. `among` holds the agent's options, for a chat that has had none reported. */
export type SettingsChange = Partial<Omit<ChatSettings, "options" | "terminalArgs">> & {
  option?: { id: string; value: string; among: AgentOption[] };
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
  /** The chat has cost this much so far. */
  spentUsd: number;
};

type Launchable = ModeState &
  Pick<ChatState, "id" | "agent" | "cwd" | "agentSessionId" | "settings" | "rules" | "trusted" | "usage">;

export function launchSpecOf(state: Launchable): LaunchSpec {
  const { id: chatId, agent, cwd, agentSessionId: sessionId, settings, rules, trusted, usage } = state;
  const mode = startingMode({ how: "resume", source: state });
  return { ...settings, chatId, agent, cwd, mode, sessionId, rules, trusted, spentUsd: usage.costUsd };
}
