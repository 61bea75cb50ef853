import type { ChatState } from "../../core/chat/state.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { AgentCatalog } from "../agents/agent-catalog.ts";

/**
 * Returns the terminal flags that a new chat of `agent` takes over from the chats that it comes from. It refuses if a
 * restriction would be lost, because the flags are another agent's.
 */
export function inheritedFlags(agents: AgentCatalog, agent: string, sources: (ChatState | undefined)[]): string[] {
  let inherited: string[] = [];
  for (const source of sources) {
    if (!source?.settings.terminalArgs.length) continue;
    const { terminalArgs } = source.settings;
    const flags = agents.get(source.agent).terminal?.flags;
    if (source.agent === agent) {
      inherited = flags?.merge(inherited, terminalArgs) ?? terminalArgs;
      continue;
    }
    const lost = flags?.restrictions(terminalArgs) ?? [];
    if (lost.length) {
      const problem = `The chat is restricted by ${lost.join(", ")}, which ${agents.get(agent).name} can't take.`;
      throw new Refusal(
        "loses-flags",
        `${problem}\nA person can agree to lose that, with \`reins fork --drop-flags\`.`,
      );
    }
  }
  return inherited;
}
