import type { Agent } from "../../agents/agent.ts";
import { DEFAULT_ACCOUNT } from "../../protocol/account.ts";
import type { AgentDetails, Model } from "../../protocol/host.ts";
import { MODE_LABELS, type Mode } from "../../protocol/mode.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { AccountAgents } from "../accounts/account-agents.ts";

/** A chat's state is one of these. */
export type AgentUser = { agent: string; settings: { account?: string } };

/** Lists the agents that this host can run, and checks a person's choices against what each one offers. */
export class AgentCatalog {
  readonly #current: () => Agent[];
  /** Keeps an agent that leaves the settings, since its chats may still be running. */
  readonly #seen = new Map<string, Agent>();
  readonly #details = new WeakMap<Agent, Promise<AgentDetails>>();

  readonly #accounts: AccountAgents | undefined;

  constructor(current: () => Agent[], accounts?: AccountAgents) {
    this.#accounts = accounts;
    this.#current = current;
  }

  get all(): Agent[] {
    const agents = this.#current();
    for (const agent of agents) this.#seen.set(agent.id, agent);
    return agents;
  }

  get(typed: string, account = DEFAULT_ACCOUNT): Agent {
    const id = typed.toLowerCase();
    const agent = this.all.find((candidate) => candidate.id === id) ?? this.#seen.get(id);
    if (agent) return account === DEFAULT_ACCOUNT || !this.#accounts ? agent : this.#accounts.get(id, account);
    throw new Refusal(
      "invalid",
      `Unknown agent "${typed}". Use one of: ${this.all.map((known) => known.id).join(", ")}.`,
    );
  }

  /** Returns the agent as it runs for a chat, with that chat's account. */
  of({ agent, settings }: AgentUser): Agent {
    return this.get(agent, settings.account);
  }

  accountsOf(id: string): string[] {
    return this.#accounts?.names(id) ?? [];
  }

  knowsAccount(user: AgentUser): boolean {
    try {
      return Boolean(this.of(user));
    } catch {
      return false;
    }
  }

  /** Returns the name as a chat's settings hold it. */
  requireAccount(id: string, typed = DEFAULT_ACCOUNT): string | undefined {
    const account = typed.toLowerCase();
    if (account === DEFAULT_ACCOUNT) return undefined;
    if (this.#accounts && !this.accountsOf(id).includes(account)) throw this.#accounts.unknown(id, typed);
    return account;
  }

  /** The details are cached, except while there is a problem that the person may fix at any moment. */
  details(id: string, account?: string): Promise<AgentDetails> {
    const agent = this.get(id, account);
    const known = this.#details.get(agent);
    if (known) return known;
    const details = agent.details();
    const forget = () => this.#details.delete(agent);
    details.then(({ problem }) => problem && forget(), forget);
    this.#details.set(agent, details);
    return details;
  }

  requireInstalled(id: string): void {
    const absence = this.get(id).absence?.();
    if (absence) throw new Refusal("unavailable", `${absence.message} ${absence.fix}`);
  }

  requireExtraFolders(id: string): void {
    const { name, takesExtraFolders } = this.get(id);
    if (!takesExtraFolders) throw new Refusal("unavailable", `Reins can't give ${name} extra folders.`);
  }

  async requireMode(id: string, mode: Mode): Promise<void> {
    const agent = this.get(id);
    const offer = (await agent.modes()).find((candidate) => candidate.mode === mode);
    const lack = mode === "sandbox" ? "has no sandbox that Reins can enforce" : "does not offer it";
    const reason = offer ? offer.unavailable : `${agent.name} ${lack}.`;
    if (reason) throw new Refusal("unavailable", `${MODE_LABELS[mode]} is not available. ${reason}`);
  }

  /** `null` is the agent's default model. */
  async findModel(id: string, name: string | null): Promise<Model | undefined> {
    const { models, problem } = await this.details(id);
    if (problem && !models.length) throw new Refusal("unavailable", `${problem.message} ${problem.fix}`);
    if (name === null) return models[0];
    const matches = (spelling: string) => spelling.toLowerCase() === name.trim().toLowerCase();
    return (
      models.find((model) => matches(model.id)) ??
      // The default may share an alias with the model that it stands for today.
      models.findLast((model) => [model.name, ...(model.aliases ?? [])].some(matches))
    );
  }

  async requireModel(id: string, name: string): Promise<Model> {
    const model = await this.findModel(id, name);
    if (model) return model;
    const known = (await this.details(id)).models.map((offered) => offered.id).join(", ");
    const offers = known ? `offers: ${known}` : "offers no choice of model";
    throw new Refusal("invalid", `Unknown model "${name}". ${this.get(id).name} ${offers}.`);
  }

  async requireEffort(id: string, modelName: string | null, name: string): Promise<string> {
    const efforts = (await this.findModel(id, modelName))?.efforts ?? [];
    const effort = efforts.find((offered) => offered === name.toLowerCase());
    if (effort) return effort;
    const remedy = efforts.length ? `Use one of: ${efforts.join(", ")}.` : "This model has no effort levels.";
    throw new Refusal("invalid", `Unknown effort "${name}". ${remedy}`);
  }
}
