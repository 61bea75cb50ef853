import type { Role } from "./access.ts";
import type { Level, Mode } from "./mode.ts";

export type HostInfo = {
  /** The id names this data folder, and never changes. */
  id: string;
  /** This is the machine's name. */
  name: string;
  version: string;
  /** Reins or Node has been replaced on disk, and `reins restart` would switch to the new one. */
  restartDue?: boolean;
  pid: number;
  url: string;
  homeFolder: string;
  /** This is the relay's state when the connection began. */
  relay?: RelayState;
  tailscale?: TailscaleState;
  /** This is the caller, if it is a device. A change to the device ends the connection. */
  device?: { id: string; name: string; role: Role };
  /** This is set under `reins demo`, where replies are scripted and the app must say so. */
  demo?: { cwd: string; prompt: string };
};

export type RelayState = { url: string; connected: boolean; problem?: string };

/** Tailscale Serve is set up for this address. `problem` is from the last time that Tailscale was asked. */
export type TailscaleState = { url: string; problem?: string };

export type ModeOffer = {
  mode: Mode;
  /** Says in one line what the mode really allows with this agent. */
  summary: string;
  /** Says why the mode can't be chosen here. */
  unavailable?: string;
};

export type Model = { id: string; name: string; description?: string; efforts: string[]; aliases?: string[] };

/**
 * An option is an agent's own setting, other than its mode, model and effort. A switch has the values `off` and `on`.
 */
export type AgentOption = {
  id: string;
  name: string;
  value: string;
  choices: { value: string; name: string; description?: string }[];
  /** Only these models have the option. Without the list, all do. */
  models?: string[];
};

/** A problem says why an agent can't run, and gives the exact fix. */
export type AgentProblem = { cause: "missing" | "credentials" | "broken"; message: string; fix: string };

/** This much is known of an agent without starting it. */
export type AgentInfo = {
  id: string;
  name: string;
  modes: ModeOffer[];
  defaultMode: Level;
  /** A new chat gets this model and effort from the settings, unless it names others. */
  defaultModel?: string;
  defaultEffort?: string;
  /** A running turn can take a message in. Otherwise the message is queued. */
  steers: boolean;
  takesExtraFolders?: boolean;
  /** The settings name accounts for it, which `account/list` gives. */
  hasAccounts?: boolean;
  /** It tells of its MCP servers and its context. */
  inspectable?: boolean;
  /** This is set while the agent is not installed. */
  missing?: AgentProblem;
};

/** Only the agent's process can tell these details. The first model is the agent's default. */
export type AgentDetails = { models: Model[]; options?: AgentOption[]; problem: AgentProblem | null };

/** `name` has no slash, and `hint` stands for its arguments. A `mention` follows an `@` instead. */
export type SlashCommand = { name: string; description: string; hint?: string; mention?: boolean };

export type FolderInfo = {
  /** The path is absolute, with `~` and symbolic links resolved. */
  path: string;
  /** The folder and its parents hold these agent configuration files. Trust matters only if there are some. */
  config: string[];
  trusted: boolean;
  inRepository: boolean;
  /** The agent applies these allow rules of the person's own here without asking. */
  allowRules: string[];
};

export type FolderListing = {
  path: string;
  parent: string | null;
  folders: { name: string; path: string }[];
  /** There are more folders than a listing holds. */
  clipped: boolean;
};

export type Check = { name: string; ok: boolean; message: string; fix?: string };
