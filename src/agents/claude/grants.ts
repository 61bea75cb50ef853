import type { HookInput, SDKMessage } from "@anthropic-ai/claude-agent-sdk";
import type { Mode } from "../../protocol/mode.ts";
import { fieldsOf, listOf, textOf } from "../fields.ts";
import { type Guard, subagentModesBeyond } from "./guard.ts";
import { allowsChanges } from "./translate/rules.ts";

export type GrantsState = {
  hasSubagents: boolean;
  /** The `allowed-tools` of these skill calls, or of `COMMAND`, are not known yet. */
  loading: string[];
  /** A skill or command allows tools for the rest of this turn. */
  inTurn: boolean;
  /** These subagents run a skill, and keep what it allows beyond the turn. */
  subagents: string[];
};

const COMMAND = "command";

/** Follows what subagents, skills and slash commands may have been allowed beyond the chat's mode. */
export class Grants {
  readonly state: GrantsState;
  /** This is set while the agent is being asked what the turn's slash command allows. */
  #reading: Promise<string[]> | undefined;

  constructor(state: GrantsState = { hasSubagents: false, loading: [], inTurn: false, subagents: [] }) {
    this.state = state;
  }

  /** Returns no guard where no call could slip through, as a guard costs each call a process. */
  guardFor(mode: Mode, guardsPlan = false): Guard | undefined {
    const { hasSubagents, loading, inTurn, subagents } = this.state;
    const widerModes = hasSubagents ? subagentModesBeyond(mode) : [];
    const inPlan = mode !== "plan" ? [] : guardsPlan || inTurn || loading.length ? "all" : [...subagents];
    return widerModes.length || inPlan.length ? { widerModes, inPlan } : undefined;
  }

  hear(event: HookInput): void {
    const { state } = this;
    if (event.hook_event_name === "UserPromptExpansion") state.loading.push(COMMAND);
    if (event.hook_event_name === "PreToolUse") state.loading.push(event.tool_use_id);
    if (event.hook_event_name === "SubagentStart") {
      state.hasSubagents = true;
      // A skill that runs in a subagent never says what it allows, and a subagent can outlive its turn.
      if (state.loading.length || state.inTurn) state.subagents.push(event.agent_id);
    }
    if (event.hook_event_name === "PostToolUse") {
      const { allowedTools } = fieldsOf(event.tool_response);
      this.#loaded(event.tool_use_id, Array.isArray(allowedTools) ? allowedTools : [], event.agent_id);
    }
  }

  /** `commandRules` reads what the turn's slash command allows, which the agent knows once the turn has begun. */
  async follow(message: SDKMessage, commandRules: () => Promise<string[]>): Promise<void> {
    const { state } = this;
    if (message.type === "result") {
      state.inTurn = false;
      if (this.#reading) this.#loaded(COMMAND, []);
      this.#reading = undefined;
    }
    // A call that was refused, or that failed, fires no PostToolUse hook.
    if (message.type === "user") {
      for (const block of listOf(message.message.content)) this.#loaded(textOf(block.tool_use_id), []);
    }
    if (message.type === "system" && message.subtype === "init" && state.loading.includes(COMMAND)) {
      const reading = commandRules().catch(() => ["Bash"]);
      this.#reading = reading;
      const rules = await reading;
      if (this.#reading !== reading) return;
      this.#reading = undefined;
      this.#loaded(COMMAND, rules);
    }
  }

  #loaded(id: string, rules: string[], subagent?: string): void {
    const { state } = this;
    const index = state.loading.indexOf(id);
    if (index >= 0) state.loading.splice(index, 1);
    if (!allowsChanges(rules)) return;
    if (subagent) state.subagents.push(subagent);
    else state.inTurn = true;
  }
}
