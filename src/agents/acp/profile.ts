import type { Mode } from "../../protocol/mode.ts";
import type { Answer, Request } from "../../protocol/request.ts";
import type { Environment, FolderConfig } from "../agent.ts";

/** Maps the ids of an agent's session options to values. `mode` also stands for ACP's own session mode. */
export type OptionValues = Record<string, string>;

/** `summary` says in one line what the mode really allows. */
type ModeMapping = { options: OptionValues; summary: string };

/** A profile holds everything that differs from one ACP agent to another. */
export type Profile = {
  id: string;
  name: string;
  command: string;
  args: string[];
  /** These `args` belong to a launcher such as `npx`, so they also go before the agent's other commands. */
  launcherArgs?: string[];
  /** The person can set variables and session options of their own for this agent. */
  env?: Environment;
  options?: OptionValues;
  /** A chat may change these options, besides those whose category marks them as harmless. */
  chatOptions?: string[];
  timeoutSeconds?: number;
  /** Reins looks for this agent on `PATH` without being asked, so its absence is not an error. */
  builtIn: boolean;
  fixes: { install: string; signIn: string };
  modes: Partial<Record<Mode, ModeMapping>>;
  /** Explains why the other modes are not offered. */
  unmapped?: string;
  /** The agent would run or obey these files if a folder held them. */
  folderConfig: string[];
  /** Reads the rules and the folder trust that the person has set in the agent itself. */
  ownSettings?(env: Environment, cwd: string): Promise<Pick<FolderConfig, "trustedInAgent"> & { rules: string[] }>;
  /** Returns the variables for every process. `distrusted` holds the folders whose configuration must not load. */
  environment?(env: Environment, distrusted: string[]): Environment;
  /** These arguments keep the person's own rules from overriding a mode. The terminal UI gets them too. */
  guardArgs?(env: Environment): string[];
  /** Says why, if Plan would not hold on this machine. */
  planProblem?(env: Environment): Promise<string | undefined>;
  /** Some slash commands are not bound by the mode. `args` make the agent print its settings as JSON. */
  commandGuard?: { args: string[]; whyNeedsFull(command: string, settings: unknown): string | undefined };
  sideChannel?(): Promise<SideChannel>;
  terminal?: {
    store(env: Environment): string;
    args(session: string, mode: Mode, model: string | null): string[];
  };
  quirks: Quirks;
};

/**
 * A side channel carries the requests that an agent does not send over ACP. `args` and `env` are for the one process
 * that it serves.
 */
export type SideChannel = {
  args: string[];
  env: Environment;
  /** Reins calls this once that process has opened its session. It resolves when no request can be missed. */
  listen(session: string, cwd: string, listener: SideListener): Promise<void>;
};

export type SideListener = {
  ask(request: Request, withdrawn: AbortSignal): Promise<Answer | undefined>;
  broke(error: unknown): void;
};

export type Quirks = {
  /** A change of mode reaches the running turn. Otherwise narrowing cancels the turn. */
  liveModes?: boolean;
  /** No tool-call id comes twice, whichever process gave it. */
  uniqueIds?: boolean;
  /** It can neither list nor fork its sessions, so it is not started to find that out. */
  onlyLoads?: boolean;
  /** Over ACP it lists one project's sessions only. These arguments make it print those of all, as a JSON array. */
  listArgs?: string[];
  /** With a session's id after them, these arguments make it delete that session. */
  deleteArgs?: string[];
  /** It opens a session even when signed out, and then offers no model. */
  modelsNeedSignIn?: boolean;
  /** Its models differ in their efforts, and it tells only those of the current one. */
  effortsByModel?: boolean;
  /** The agent gives this title to a session that it keeps although it never had a prompt. */
  unusedTitle?: RegExp;
  /** Matches a message chunk that may be a report of the mode. The first group is the mode's id. */
  modeInText?: RegExp;
  /** Matches the title of a request for a plan's approval. The first group is the plan's file. */
  planInTitle?: RegExp;
  /** Matches text that a replay presents as a prompt although no person typed it. */
  notAPrompt?: RegExp;
};
