import type { Agent, Environment } from "../../agents/agent.ts";
import { DEFAULT_ACCOUNT } from "../../protocol/account.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { homeOf } from "../../system/programs.ts";
import { knownAgents } from "../agents/known-agents.ts";
import type { Config } from "../settings/config.ts";
import { expandHome } from "../workspaces/folders.ts";

/** An inherited key would win over an account's own login, and bill somebody else. */
const SIGN_IN =
  /^(ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_(OAUTH_TOKEN|USE_(BEDROCK|VERTEX|FOUNDRY))|(OPENAI|CODEX|GEMINI|GOOGLE)_API_KEY)$/;

/** Gives each account an agent of its own, made with its variables. Nothing else holds their values. */
export class AccountAgents {
  readonly #env: Environment;
  readonly #settings: () => Config["agents"];
  readonly #made = new Map<string, { key: string; agent: Agent }>();

  constructor(env: Environment, settings: () => Config["agents"]) {
    this.#env = env;
    this.#settings = settings;
  }

  names(id: string): string[] {
    return Object.keys(this.#settings()[id]?.accounts ?? {});
  }

  /** An account that has left the settings is kept, since its chats may still be running. */
  get(id: string, account: string): Agent {
    const { accounts = {}, ...settings } = this.#settings()[id] ?? {};
    const variables = Object.hasOwn(accounts, account) ? accounts[account] : undefined;
    const key = JSON.stringify([variables, settings]);
    const known = this.#made.get(`${id} ${account}`);
    if (known && (known.key === key || !variables)) return known.agent;
    const own = variables && { ...withoutSignIn(settings.env ?? {}), ...this.#expanded(variables) };
    const env = { ...withoutSignIn(this.#env), ...own };
    const agent = own && knownAgents(env, () => ({ [id]: { ...settings, env: own } }))().find((each) => each.id === id);
    if (!agent) throw this.unknown(id, account);
    this.#made.set(`${id} ${account}`, { key, agent });
    return agent;
  }

  unknown(id: string, account: string): Refusal {
    const names = [DEFAULT_ACCOUNT, ...this.names(id)].join(", ");
    const remedy = `Use one of: ${names}. To add one, put it under agents.${id}.accounts in config.json.`;
    return new Refusal("invalid", `Unknown account "${account}". ${remedy}`);
  }

  #expanded(variables: Record<string, string>): Record<string, string> {
    const expand = (value: string) => expandHome(value, homeOf(this.#env));
    return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, expand(value)]));
  }
}

function withoutSignIn<Value>(env: Record<string, Value>): Record<string, Value> {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !SIGN_IN.test(name)));
}
