import type { ToolBody } from "./item.ts";
import type { Mode, TimeLimit } from "./mode.ts";
import type { Actor } from "./request.ts";

/** The basis says who or what decided about a call. */
type Basis =
  /** `by` answered its request, or accepted or ran the project's command. */
  | "person"
  /** Nobody was asked. The agent does not say what it went by. */
  | "agent"
  /** The agent asked, and Reins let it through: a read of an attachment, or a write to the plan's file. */
  | "reins"
  /** Its request is open or was withdrawn, or it has neither asked nor ended. */
  | "undecided"
  /** It ran outside Reins, or after a request whose answer Reins did not see. */
  | "unknown";

/** An entry is one line of a chat's ledger. It is flat, so that it is also a row of a table. */
export type LedgerEntry = {
  id: string;
  at: number;
  kind: "call" | "mode" | "rule";
  /** `what` and `why` are for people to read. A call's `what` is its command, if it has one. */
  what: string;
  why: string;
  /** This is the agent's mode when a call began, or the new mode after a change. */
  mode?: Mode;
  /** This is the widest of any other modes that the agent had before the call ended. */
  laterMode?: Mode;
  timeLimits?: TimeLimit[];
  tool?: string;
  status?: ToolBody["status"];
  basis?: Basis;
  by?: Actor;
  answeredAt?: number;
  /** Names the call that started the subagent that made this call. */
  parent?: string;
  /** A rewind has taken it off the timeline. */
  abandoned?: true;
};

/** Entries come oldest first. `older` is the `before` that fetches the previous page, if there is one. */
export type LedgerPage = { entries: LedgerEntry[]; older: number | null };
