import type { AgentEvent } from "../core/agent-event.ts";
import type { LaunchSpec, SettingsChange } from "../core/chat/launch-spec.ts";
import type { KeptProcess } from "../keeper/client.ts";
import type { AgentProcess, SpawnCommand } from "../keeper/process.ts";
import type { Attachment } from "../protocol/attachment.ts";
import type { AgentDetails, AgentProblem, ModeOffer, SlashCommand } from "../protocol/host.ts";
import type { CommandOutput, DatedItem } from "../protocol/item.ts";
import type { Mode } from "../protocol/mode.ts";
import { Refusal } from "../protocol/refusal.ts";
import type { Answer } from "../protocol/request.ts";
import type { AgentInspector } from "./inspector.ts";
import type { AgentTerminal } from "./terminal.ts";

export type Environment = Record<string, string | undefined>;

/** One kind of coding agent. It translates, and leaves every decision on modes and requests to `core`. */
export interface Agent {
  readonly id: string;
  readonly name: string;
  /** `false` if a running turn takes no prompts. `AgentRun.steer` then drops each one, and it runs next. */
  readonly steers?: boolean;
  /** Its runs honour `extraFolders`, and a change to them. */
  readonly takesExtraFolders?: boolean;
  /** It never says what a turn has cost. */
  readonly reportsNoCost?: boolean;
  /** Its runs have `inspect`. */
  readonly inspectable?: boolean;
  /** Nobody has asked for it, so it is no fault if it is not installed. */
  readonly optional?: boolean;
  /** Says so if it is not installed. Starts no process. */
  absence?(): AgentProblem | undefined;
  /** Its runs tell `RunSettings.calls` of each call that can change files. Otherwise no change is surely its own. */
  readonly announcesCalls?: boolean;
  /** Cheap: starts no process. */
  modes(): Promise<ModeOffer[]>;
  /** Starts the agent briefly, with no folder's configuration and no call to a model. */
  details(): Promise<AgentDetails>;
  /** Starts the agent briefly. `cwd` is a trusted folder, whose own commands count too. */
  commands(cwd: string | undefined): Promise<SlashCommand[]>;
  inspectFolder(cwd: string): Promise<FolderConfig>;
  readonly sessions: AgentSessions;
  readonly terminal?: AgentTerminal;
  /**
   * What a process in that folder reads as it starts, as JSON. With this, one may be launched ahead of its prompt, and is
   * used only if this is still the same. So a process that ends with no prompt must leave no session behind.
   */
  readAtStart?(cwd: string, trusted: boolean): Promise<unknown>;
  /** Returns at once and never throws: `ready` or `exited` follows, never synchronously. */
  launch(launch: Launch, emit: (event: AgentEvent) => void): AgentRun;
  /**
   * Takes over a process that an earlier host launched. It emits what happened since the last acknowledged output,
   * then `ready` or `exited`. Without this, an agent ends with its host and is resumed.
   */
  attach?(reattachment: Reattachment, emit: (event: AgentEvent) => void): AgentRun;
}

/** The agent's own records of its conversations. Nothing here starts a turn or blocks for long, and only `remove` changes a record. */
export interface AgentSessions {
  /**
   * Set if `read` has to start the agent, and gives one batch in which only tool calls have the ids that they had live.
   * Such a session is read only when it is known to have been elsewhere. Where `branch` resolves `null`, the next prompt
   * carries the conversation as its `context`.
   */
  readonly replayed?: boolean;
  /** Set if `isLive` can't tell, and nothing keeps two processes from driving one session. An import then copies it. */
  readonly forkOnly?: boolean;
  /** Set if a session works in whichever folder it is resumed in. A chat that moves then needs no copy of it. */
  readonly resumesAnywhere?: boolean;
  /** With this, a session can go on in the folder of another account. Otherwise it is carried there as text. */
  readonly files?: SessionFiles;
  /** Whoever started them. Without `cwd`, those of every folder. */
  list(cwd?: string): Promise<SessionSummary[]>;
  /** Those whose id starts with `prefix`. */
  find(prefix: string): Promise<SessionSummary[]>;
  /** Whether a terminal has it open now. Asked before every prompt, so it has to be quick. */
  isLive(id: string): boolean;
  /** Whether something other than Reins was the last to add to it. As quick as `isLive`. */
  wentOnElsewhere(session: SessionRef): boolean;
  /** A `replayed` agent may be able to tell this without starting a process. */
  isTranscriptGone?(id: string): Promise<boolean>;
  /** Returns the folder that the agent has moved the session to, where a resume goes on. Throws `TranscriptGone`. */
  enteredFolder?(session: SessionRef): Promise<string | undefined>;
  /** The last mode that the transcript records, if it records one. */
  recordedMode(session: SessionRef): Promise<Mode | undefined>;
  /**
   * The conversation as the model has had it, abandoned branches left out, in batches of bounded size. Items have the ids
   * that they had live, and a prompt has the id that it was sent with. From a `cursor`, what may have been added since.
   * Yields at least once. Throws `TranscriptGone`.
   */
  read(session: SessionRef, cursor: string | null): AsyncIterable<TranscriptBatch>;
  /**
   * Copies a conversation into a new session, up to the first prompt of `before` that the agent ever received, else all
   * of it. `sessions` holds the current one, then earlier ones. Resolves `null` if the model would then have no context.
   * Throws `TranscriptGone`.
   */
  fork(source: {
    cwd: string;
    sessions: [current: string | null, ...earlier: string[]];
    before: string[];
    /** The folder that the copy will work in, if that is another. */
    into?: string;
  }): Promise<string | null>;
  /** Deletes a session for good, if it is there. */
  remove?(session: SessionRef): Promise<void>;
}

export type SessionFiles = {
  root: string;
  /** Returns the files and folders under `root` that may hold a part of the session. */
  of(session: SessionRef): Promise<string[]>;
  /** Tells the agent that the session's files have been put there. */
  adopt?(session: SessionRef): Promise<void>;
};

export type SessionRef = { id: string; cwd: string };
export type SessionSummary = SessionRef & { title: string; updatedAt: number };

/** An item may come again in a later batch, further on in its life. `cursor` is good once the last batch is in. */
export type TranscriptBatch = { items: DatedItem[]; cursor: string; done: number; total: number };

export class TranscriptGone extends Refusal {
  constructor() {
    super("not-found", "The agent's own transcript of this session is gone.");
  }
}

export type FolderConfig = {
  /** Files in the folder or its parents that would run code or change permissions. */
  files: string[];
  /** The person has trusted the folder in the agent itself. */
  trustedInAgent: boolean;
  /** The person's own allow rules, and those that the folder adds once it is trusted. */
  allowRules: { person: string[]; folder: string[] };
};

/** A process runs with its launch spec, and can ask the host for these. */
export type RunSettings = LaunchSpec & {
  /** Whether the person attached this very file to the chat, so that reading it needs no approval. */
  isAttachment?(path: string): boolean;
  /** Returns the folders of the chat's attachments, which a sandboxed command may read. */
  attachments?(): string[];
  calls?: CallWatcher;
};

/** The longest that a call waits for the folder's snapshot. */
export const CALL_WAIT_MS = 60_000;

/** An edit changes `file` alone. A shell runs `command` in `folder`. */
export type Announced = { file?: string; command?: string; folder?: string };

export type CallWatcher = {
  /** The call runs once this resolves. */
  before(id: string, call?: Announced): Promise<void>;
  /** It has not run after all, and waits for a person. */
  waits(id: string): void;
};

export type Launch = RunSettings & {
  /**
   * A turn that lost its process while it waited for a person. The agent goes on with it, and always ends it.
   * It runs no call before `ready`.
   */
  resumeTurn?: string;

  spawn(command: SpawnCommand): LaunchedProcess;
};

/** Only one that the keeper holds can be acknowledged and detached. */
export type LaunchedProcess = AgentProcess & Partial<Pick<KeptProcess, "acknowledge" | "detach" | "standIn">>;

export type Reattachment = RunSettings & {
  process: KeptProcess;
  /** The last prompt and those steered after it. Any that never reached the process is sent now. */
  sent: SentPrompt[];
  /** The ids of the journal's open requests. Any that the process no longer waits on is withdrawn. */
  openRequests: string[];
};

export type { AgentProcess };

/** `id` is a UUID. `context` is an earlier conversation that the agent session has not had, and goes before the text. */
export type Prompt = {
  id: string;
  text: string;
  context?: string;
  /** A person sent it, and not an agent or Reins. */
  byPerson?: boolean;
  /** What Reins has to tell the model, such as that its changes were undone. */
  note?: string;
  attachments?: (Attachment & { path: string })[];
};
export type SentPrompt = Prompt & { steered: boolean };

/** One agent process. Calls take effect in the order that they are made. */
export interface AgentRun {
  /** Starts a turn. */
  prompt(prompt: Prompt): void;
  /** Joins the running turn. If that has just ended, the agent starts one by itself. `steered` follows. */
  steer(prompt: Prompt): void;
  /**
   * A plan's approval always names its mode, and then this resolves or rejects as `setMode` does.
   * With `remember`, `setRules` has been called first.
   */
  answer(requestId: string, answer: Answer): Promise<void>;
  /** Resolves once the mode is enforced and its `mode` event has been emitted. Rejects with the reason. */
  setMode(mode: Mode): Promise<void>;
  /** An option is one that the agent has reported, in a `settings` event or its details. */
  configure(change: SettingsChange): Promise<void>;
  /** The chat's remembered rules. They are lifted for as long as the agent is in Plan. */
  setRules(rules: string[]): Promise<void>;
  /** Resolves once the process can answer. */
  inspect?(): Promise<AgentInspector>;
  /** Ends background work. A `tasks` event follows. */
  stopTask(id: string): Promise<void>;
  /** Returns the end of what a running command has printed, if the agent has it yet. */
  readOutput(itemId: string): Promise<CommandOutput | undefined>;
  /** Lets the turn go on while a command runs. Resolves `false` if the agent can't do so for that command now. */
  moveToBackground?(itemId: string): Promise<boolean>;
  /**
   * Asks the turn to stop, with the subagents that it started. Between turns, it stops every subagent. The host ends
   * the process if `turnEnded` does not follow soon.
   */
  interrupt(): void;
  /** Resolves when the process tree is gone. Nothing is emitted after the call. */
  end(): Promise<void>;
  /** Leaves the process to the keeper. Nothing is emitted or acknowledged after the call. Goes with `Agent.attach`. */
  detach?(): void;
}
