import type { Attachment, EmbeddedImages } from "./attachment.ts";
import type { JobSummary } from "./job.ts";
import type { Mode, TimeLimit } from "./mode.ts";
import type { Actor, Diff, Outcome, Request } from "./request.ts";

type Body<Kind, Fields = unknown> = {
  id: string;
  kind: Kind;
  /** This is the message, or a one-line summary of the row. A client shows it plainly for a kind it does not know. */
  text: string;
  /** Names the tool item of the subagent that this row belongs to. */
  parent?: string;
} & Fields;

/** An `unsent` prompt never reached the agent, so the model does not know it. */
export type UserBody = Body<
  "user",
  { by?: Actor; steered?: boolean; unsent?: boolean; attachments?: Attachment[] } & EmbeddedImages
>;

/** While `streaming`, the text grows through `text` events. */
export type TextBody = Body<"assistant" | "thinking", { streaming?: boolean }>;

export type ToolCategory = "command" | "read" | "edit" | "search" | "web" | "subagent" | "todo" | "mcp" | "other";

/** Its id is the agent's tool-use id. */
export type ToolBody = Body<
  "tool",
  {
    tool: string;
    category: ToolCategory;
    status: "running" | "done" | "failed" | "denied" | "interrupted";
    command?: string;
    path?: string;
    /** This is indented JSON, present where the other fields do not show all of the input. */
    input?: string;
    diffs?: Diff[];
    /** The output may hold ANSI colours. */
    output?: string;
    /** These are the pictures that the tool returned. */
    attachments?: Attachment[];
    /** The command runs or ran in the background, so its turn went on without it. */
    background?: boolean;
    /** This is set if the agent reports it, which it does for a command that failed or ran in the background. */
    exitCode?: number;
    /** The call has moved the agent, which works in this folder from then on. */
    folder?: string;
    /** Says why Reins let the call through, although the agent asked about it. */
    waived?: string;
    /** The journal sets this when it cuts `input`, `diffs` or `output` short. `item/read` returns the whole. */
    clipped?: boolean;
  } & EmbeddedImages
>;

/** This is the end of what a command has printed so far, at most about 8 kB. */
export type CommandOutput = { text: string; truncated: boolean };

/** Its id is `requestItemId(request.id)`. It is open until it has an outcome. */
export type RequestBody = Body<"request", { request: Request; outcome?: Outcome }>;

export type ModeCause =
  "created" | "like" | "forked" | "imported" | "chosen" | "plan-approved" | "agent" | "terminal" | "parent" | "expired";

export type ModeChange = { from: Mode | null; to: Mode; cause: ModeCause; by?: Actor; timeLimits?: TimeLimit[] };

export type NoticeBody = Body<
  "notice",
  {
    /** A `rewind` notice stands for the turns that were abandoned, which `chat/abandoned` reads. */
    topic: "mode" | "error" | "retry" | "compaction" | "stopped" | "trust" | "rewind" | "job" | "base" | "info";
    detail?: string;
    modeChange?: ModeChange;
    job?: JobSummary;
    revoked?: { rule: string; by: Actor };
    /** The ledger lists these rules or folders, which the chat has gained or lost. */
    access?: { what: string[]; why: string; by?: Actor };
  }
>;

/** An agent or a rule writes a timeline row in this form. Writing an id again replaces the row in place. */
export type ItemBody = UserBody | TextBody | ToolBody | RequestBody | NoticeBody;

/** The journal adds these fields when it first stores a row. */
type Placement = {
  /** Positions rise through the timeline, possibly with gaps. */
  position: number;
  at: number;
};

export type Item = ItemBody & Placement;

/** A row from the past brings its own time. */
export type DatedItem = ItemBody & { at: number };

export function requestItemId(requestId: string): string {
  return `request-${requestId}`;
}

/** The to-do list shows what such a call did, so it is neither a row nor a search hit. */
export function onlyUpdatesTodos({ category, status, parent }: ToolBody): boolean {
  return category === "todo" && status !== "failed" && !parent;
}
