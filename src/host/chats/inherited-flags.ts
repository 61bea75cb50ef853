import type { ChatState } from "../../core/chat/state.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { contains } from "../../workspace/containment.ts";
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
    const lost = flags?.compare(terminalArgs, []).lacks ?? [];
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

/** Refuses the agent of the chat `own` a chat whose flags or extra folders would let it do more than its own do. */
export function requireNoWiderFlags(
  agents: AgentCatalog,
  own: ChatState | undefined,
  other: Pick<ChatState, "agent" | "settings">,
): void {
  if (!own) return;
  const compare = (agent: string, ownArgs: string[], otherArgs: string[]) =>
    (ownArgs.length || otherArgs.length
      ? agents.get(agent).terminal?.flags?.compare(ownArgs, otherArgs)
      : undefined) ?? { lacks: [], grants: [] };
  const [ownArgs, otherArgs] = [own.settings.terminalArgs, other.settings.terminalArgs];
  const isSameAgent = own.agent === other.agent;
  const { lacks } = compare(own.agent, ownArgs, isSameAgent ? otherArgs : []);
  if (lacks.length) {
    throw new Refusal(
      "forbidden",
      `This agent is restricted by ${lacks.join(", ")}, so it can't drive a chat that is not.`,
    );
  }
  // Full access with no restriction has nothing left to gain.
  if (own.mode === "full" && !compare(own.agent, ownArgs, []).lacks.length) return;
  const { grants } = compare(other.agent, isSameAgent ? ownArgs : [], otherArgs);
  const reached = [own.cwd, ...(own.settings.extraFolders ?? [])];
  const beyond = other.settings.extraFolders?.find((folder) => !reached.some((each) => contains(each, folder)));
  if (beyond) grants.push(`the extra folder ${beyond}`);
  if (grants.length) {
    throw new Refusal(
      "forbidden",
      `This agent can't drive or copy a chat that has more access by ${grants.join(", ")}.`,
    );
  }
}
