import { Refusal } from "../../protocol/refusal.ts";
import { findProgram } from "../../system/programs.ts";
import type { Environment } from "../agent.ts";
import { missing } from "../failures.ts";
import type { AgentTerminal } from "../terminal.ts";
import type { Profile } from "./profile.ts";

/**
 * Opens the agent's own terminal UI on the chat's session in the chat's mode. Reins sees nothing of it until it exits.
 */
export function acpTerminal(profile: Profile, env: Environment): AgentTerminal | undefined {
  const { terminal } = profile;
  if (!terminal) return undefined;
  return {
    store: terminal.store(env),
    async prepare({ sessionId, mode, model, chatId, variables }) {
      const command = findProgram(profile.command, env);
      const { message, fix } = missing(profile);
      if (!command) throw new Refusal("unavailable", `${message} ${fix}`);
      if (!sessionId) throw new Refusal("unavailable", `${profile.name} has no session for this chat yet.`);
      const own = terminal.args(sessionId, mode.mode, model);
      const args = [...(profile.launcherArgs ?? []), ...own, ...(profile.guardArgs?.(env) ?? [])];
      return { command, args, env: { ...env, ...variables, REINS_CHAT: chatId } };
    },
  };
}
