import { acpAgent } from "../../agents/acp/agent.ts";
import { BUILT_IN, type ProfileSettings, profileOf } from "../../agents/acp/profiles/profiles.ts";
import type { Agent, Environment } from "../../agents/agent.ts";
import { claudeAgent } from "../../agents/claude/agent.ts";
import { CODEX_ID, codexAgent } from "../../agents/codex/agent.ts";
import { installationOf } from "../../agents/codex/installation.ts";
import { spawnAgent } from "../../keeper/process.ts";
import type { Config } from "../settings/config.ts";

/** Gives the agents that the settings name now. An agent is made anew only when its own settings have changed. */
export function knownAgents(env: Environment, currentSettings: () => Config["agents"]): () => Agent[] {
  const claude = claudeAgent({ env, spawn: spawnAgent });
  const made = new Map<string, { key: string; agent: Agent }>();
  const sought = [CODEX_ID, ...BUILT_IN.map(({ id }) => id)].filter(
    (id) => env.REINS_AGENTS?.split(/[\s,]+/).includes(id) ?? true,
  );
  const make = (id: string, own: ProfileSettings) =>
    id === CODEX_ID
      ? codexAgent(installationOf(env, spawnAgent, own))
      : acpAgent({ profile: profileOf(id, own), env, spawn: spawnAgent });
  let last: { settings: Config["agents"]; agents: Agent[] } | undefined;
  return () => {
    const settings = currentSettings();
    if (settings === last?.settings) return last.agents;
    const ids = new Set([...sought, ...Object.keys(settings)]);
    ids.delete(claude.id);
    const others = [...ids].map((id) => {
      const { mode: _mode, model: _model, effort: _effort, ...own } = settings[id] ?? {};
      const key = JSON.stringify(own);
      const known = made.get(id);
      const agent = known?.key === key ? known.agent : make(id, own);
      made.set(id, { key, agent });
      return agent;
    });
    last = { settings, agents: [claude, ...others] };
    return last.agents;
  };
}
