import type { DataPaths } from "../../client/paths.ts";
import type { Journal } from "../../journal/journal.ts";
import type { Check, HostInfo } from "../../protocol/host.ts";
import type { MethodName, ParsedParams, Result } from "../../protocol/methods.ts";
import type { AgentCatalog } from "../agents/agent-catalog.ts";
import type { Attachments } from "../attachments/attachments.ts";
import type { Histories } from "../changes/histories.ts";
import type { Chats } from "../chats/chats.ts";
import type { AgentsFate } from "../chats/live-chat.ts";
import type { Listeners } from "../listeners/listeners.ts";
import type { PrewarmPool } from "../prewarm/prewarm-pool.ts";
import type { TerminalSessions } from "../terminal/terminal-sessions.ts";
import type { Folders } from "../workspaces/folders.ts";
import type { Worktrees } from "../workspaces/worktrees.ts";
import type { Caller } from "./caller.ts";

/** Parameters are validated, and the method's access is checked, before a handler runs. */
export type Handlers = {
  [Name in MethodName]: (params: ParsedParams<Name>, caller: Caller) => Result<Name> | Promise<Result<Name>>;
};

export type Services = {
  paths: DataPaths;
  journal: Journal;
  chats: Chats;
  agents: AgentCatalog;
  folders: Folders;
  terminals: TerminalSessions;
  prewarmed: PrewarmPool;
  attachments: Attachments;
  histories: Histories;
  worktrees: Worktrees;
  host: {
    info(): HostInfo;
    check(): Promise<Check[]>;
    pairingLink: Listeners["pairingLink"];
    close(agents: AgentsFate): Promise<void>;
  };
};
