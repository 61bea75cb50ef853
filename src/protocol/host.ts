import type { Role } from "./access.ts";
import type { Level, Mode } from "./mode.ts";

export type HostInfo = {
  /** Names this data folder, and never changes. */
  id: string;
  /** The machine's name. */
  name: string;
  version: string;
  pid: number;
  url: string;
  homeFolder: string;
  /** As it was when this connection began. */
  relay?: RelayState;
  /** The caller, if it is a device. A change to it ends the connection. */
  device?: { id: string; name: string; role: Role };
  /** Set under `reins demo`: replies are scripted, and the app must say so. */
  demo?: { cwd: string; prompt: string };
};

export type RelayState = { url: string; connected: boolean; problem?: string };

export type ModeOffer = {
  mode: Mode;
  /** One line on what the mode really allows with this agent. */
  summary: string;
  /** Why it can't be chosen here. */
  unavailable?: string;
};

export type Model = { id: string; name: string; description?: string; efforts: string[]; aliases?: string[] };

/** A setting of the agent's own, other than its mode, model and effort. A switch has the values `off` and `on`. */
export type AgentOption = {
  id: string;
  name: string;
  value: string;
  choices: { value: string; name: string; description?: string }[];
};

/** Why an agent can't run, and the exact fix. */
export type AgentProblem = { cause: "missing" | "credentials" | "broken"; message: string; fix: string };

/** What is known of an agent without starting it. */
export type AgentInfo = {
  id: string;
  name: string;
  modes: ModeOffer[];
  defaultMode: Level;
  /** The model and effort from the settings, which a new chat gets unless it names others. */
  defaultModel?: string;
  defaultEffort?: string;
  /** Whether a running turn takes a message in. Otherwise it is queued. */
  steers: boolean;
  /** Set while it is not installed. */
  missing?: AgentProblem;
};

/** What only the agent's process can tell. The first model is the agent's default. */
export type AgentDetails = { models: Model[]; options?: AgentOption[]; problem: AgentProblem | null };

/** `name` has no slash, and `hint` stands for its arguments. */
export type SlashCommand = { name: string; description: string; hint?: string };

export type FolderInfo = {
  /** Absolute, with `~` and symbolic links resolved. */
  path: string;
  /** The folder's and its parents' own agent configuration. Trust is a question only if there is some. */
  config: string[];
  trusted: boolean;
  inRepository: boolean;
  /** The person's own allow rules, which the agent applies here without asking. */
  allowRules: string[];
};

export type FolderListing = {
  path: string;
  parent: string | null;
  folders: { name: string; path: string }[];
  /** More folders than a listing holds. */
  clipped: boolean;
};

export type Check = { name: string; ok: boolean; message: string; fix?: string };
