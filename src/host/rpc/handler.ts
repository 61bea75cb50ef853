import type { DataPaths } from "../../client/paths.ts";
import type { Journal } from "../../journal/journal.ts";
import type { Check, HostInfo } from "../../protocol/host.ts";
import type { MethodName, ParsedParams, Result } from "../../protocol/methods.ts";
import type { Stream } from "../../protocol/stream.ts";
import type { AgentCatalog } from "../agents/agent-catalog.ts";
import type { Attachments } from "../attachments/attachments.ts";
import type { Histories } from "../changes/histories.ts";
import type { ChatFactory } from "../chats/chat-factory.ts";
import type { Chats } from "../chats/chats.ts";
import type { AgentsFate, LiveChat } from "../chats/live-chat.ts";
import type { CommandServices } from "../commands/services.ts";
import type { Transcripts } from "../history/transcripts.ts";
import type { Listeners } from "../listeners/listeners.ts";
import type { PrewarmPool } from "../prewarm/prewarm-pool.ts";
import type { ShellsOnDemand } from "../shells/shells-on-demand.ts";
import type { TerminalSessions } from "../terminal/terminal-sessions.ts";
import type { Folders } from "../workspaces/folders.ts";
import type { Workspaces } from "../workspaces/workspaces.ts";
import type { Worktrees } from "../workspaces/worktrees.ts";
import type { Caller } from "./caller.ts";
import type { Invalidations } from "./invalidations.ts";

type WithChat<Params> = Params extends { chat: string } ? Omit<Params, "chat"> & { chat: LiveChat } : Params;
type WithStream<Params> = Params extends { stream: number } ? Omit<Params, "stream"> & { stream: Stream } : Params;

/**
 * These are a method's validated parameters. A required `chat` has become the chat itself, and `stream` the stream.
 * The client reads that only after the reply, so a handler must not wait for its writes.
 */
export type HandlerParams<Name extends MethodName> = WithStream<WithChat<ParsedParams<Name>>>;

/** A handler runs only after the dispatcher has checked the caller's access to the method and to its `chat`. */
export type Handlers = {
  [Name in MethodName]: (params: HandlerParams<Name>, caller: Caller) => Result<Name> | Promise<Result<Name>>;
};

export type Services = CommandServices & {
  paths: DataPaths;
  journal: Journal;
  chats: Chats;
  factory: ChatFactory;
  agents: AgentCatalog;
  transcripts: Transcripts;
  folders: Folders;
  terminals: TerminalSessions;
  shells: ShellsOnDemand;
  prewarmed: PrewarmPool;
  attachments: Attachments;
  histories: Histories;
  worktrees: Worktrees;
  workspaces: Workspaces;
  invalidations: Invalidations;
  host: {
    info(): HostInfo;
    check(): Promise<Check[]>;
    pairingLink: Listeners["pairingLink"];
    close(agents: AgentsFate): Promise<void>;
  };
};
