import type { Item, NoticeBody, RequestBody, ToolBody } from "../protocol/item.ts";
import { JOB_LABELS, type JobSummary } from "../protocol/job.ts";
import type { LedgerEntry } from "../protocol/ledger.ts";
import { LIMITS } from "../protocol/limits.ts";
import { MODE_LABELS, type Mode } from "../protocol/mode.ts";
import type { Request } from "../protocol/request.ts";
import { describeCause } from "./chat/mode-changes.ts";
import { terminalOf } from "./chat/owner.ts";
import type { ChatState } from "./chat/state.ts";
import { isWider } from "./modes.ts";
import { verdict } from "./verdict.ts";

/** What Reins saw as a call happened. A call that has none ran outside Reins. */
export type Witness = {
  mode: Mode;
  /** The widest of any others that the agent had before the call ended. */
  laterMode?: Mode;
  /** `terminal`: the mode is the last that it told of. `replay`: the call was made while no host listened. */
  via?: "terminal" | "replay";
};

/** A call that is found in a terminal's transcript any later may have run in any mode. */
const FRESH_MS = 30_000;

/** Describes a call that a process reports. The mode is the agent's own word, which a change takes a moment to reach. */
export function witnessLive({ owner, mode }: ChatState): Witness | undefined {
  if (owner.kind === "terminal") return { mode, via: "terminal" };
  if (owner.kind !== "agent") return undefined;
  return { mode: owner.turn?.staysIn ?? owner.run.reported, ...(owner.phase === "attaching" && { via: "replay" }) };
}

/** Describes a call that is read from a transcript. */
export function witnessFound(state: ChatState, at: number, now: number): Witness | undefined {
  const terminal = terminalOf(state);
  const isFollowed = terminal?.session && terminal.observed;
  return isFollowed && at >= state.createdAt && now - at < FRESH_MS ? witnessLive(state) : undefined;
}

/** The agent may judge a call long after it reported it, so every mode up to its end counts. */
export function withLaterMode(seen: Witness, mode: Mode): Witness {
  const isNews = mode !== seen.mode && (!seen.laterMode || isWider(mode, seen.laterMode));
  return isNews ? { ...seen, laterMode: mode } : seen;
}

export function describeModes(mode: Mode, laterMode: Mode | undefined): string {
  return `in ${MODE_LABELS[mode]}${laterMode ? `, then ${MODE_LABELS[laterMode]}` : ""}`;
}

/** An item, with what was recorded of it. `other` is a call's request, or a request's call. */
export type LedgerSource = { item: Item; witness?: Witness; other?: Item; abandoned: boolean };

export function ledgerEntries({ item, witness, other, abandoned }: LedgerSource): LedgerEntry[] {
  const shared = { id: item.id, at: item.at, parent: item.parent, ...(abandoned && { abandoned }) };
  const call = { ...shared, kind: "call" as const, mode: witness?.mode, laterMode: witness?.laterMode };
  if (item.kind === "notice" && item.job) return [{ ...shared, ...jobEntry(item.job) }];
  if (item.kind === "notice") return changes(item).map((change) => ({ ...shared, ...change }));
  if (item.kind === "tool") {
    const decision = other?.kind === "request" ? asked(other, item.status === "done") : unasked(item, witness);
    const mayBeCut = item.clipped && item.command && item.command.length > LIMITS.inlineChars / 2;
    const what = `${item.command ?? item.text}${mayBeCut ? "…" : ""}`;
    return [{ ...call, tool: item.tool, what, status: item.status, ...decision }];
  }
  if (item.kind !== "request") return [];
  const rules = rulesAdded(item).map((rule) => ({ ...shared, ...rule }));
  return other ? rules : [{ ...call, ...subjectOf(item.request), ...asked(item) }, ...rules];
}

type Decision = Pick<LedgerEntry, "basis" | "why" | "by" | "answeredAt">;

function asked({ request, outcome }: RequestBody, hasRun = false): Decision {
  if (!outcome) return { basis: "undecided", why: "It waits for an answer" };
  if (outcome.type === "withdrawn") {
    if (hasRun) return { basis: "unknown", why: `Asked, and ran with no answer that Reins saw. ${outcome.reason}` };
    return { basis: "undecided", why: `Asked, and withdrawn. ${outcome.reason}` };
  }
  const { answer, by, at } = outcome;
  return { basis: "person", why: `${verdict(request, answer)} by ${by.name}`, by, answeredAt: at };
}

function unasked({ status, waived, background }: ToolBody, witness: Witness | undefined): Decision {
  if (!witness) return { basis: "unknown", why: "Unknown: Reins did not see this call happen" };
  if (waived) return { basis: "reins", why: `Allowed by Reins: ${waived}` };
  const { mode, laterMode, via } = witness;
  const modes = describeModes(mode, laterMode);
  const when = via ? { terminal: " as the terminal last told", replay: ", while no host ran" }[via] : "";
  // A command in the background has certainly begun.
  if (status === "running" && !background)
    return { basis: "undecided", why: `Nobody has been asked so far, ${modes}${when}` };
  if (status === "interrupted" && !background)
    return { basis: "undecided", why: `Nobody had been asked, ${modes}${when}` };
  return { basis: "agent", why: `The agent decided by itself, ${modes}${when}` };
}

function jobEntry({ kind, command, status, by, acceptedBy }: JobSummary): Omit<LedgerEntry, "id" | "at"> {
  if (kind === "own") {
    const why = `Typed by ${by?.name}, and not by the agent`;
    return { kind: "call", tool: JOB_LABELS[kind], what: command, status, basis: "person", why, by };
  }
  const source = acceptedBy ? `The project's command, accepted by ${acceptedBy.name}` : "Part of making the worktree";
  const why = `${source}${by ? `, and run by ${by.name}` : ""}`;
  const basis = acceptedBy ? "person" : "reins";
  return { kind: "call", tool: JOB_LABELS[kind], what: command, status, basis, why, by: by ?? acceptedBy };
}

function subjectOf(request: Request): Pick<LedgerEntry, "what" | "tool"> {
  if (request.kind === "permission") return { tool: request.tool, what: request.command ?? request.title };
  return { what: request.kind === "plan" ? "Put a plan to you" : request.title };
}

function rulesAdded({ id, request, outcome }: RequestBody) {
  if (request.kind !== "permission" || outcome?.type !== "answered") return [];
  const { answer, by, at } = outcome;
  const rules = answer.type === "allow" && answer.remember ? (request.rules ?? []) : [];
  const isForProject = answer.type === "allow" && answer.remember === "project";
  const why = `${isForProject ? "Always allowed in this project" : "Remembered"} by ${by.name}`;
  return rules.map((what, index) => ({ id: `${id}-rule-${index}`, kind: "rule" as const, what, why, by, at }));
}

function changes({
  id,
  modeChange,
  revoked,
  access,
  text,
}: NoticeBody): (Omit<LedgerEntry, "id" | "at"> & { id?: string })[] {
  if (access) return access.what.map((what, index) => ({ ...access, id: `${id}-${index}`, kind: "rule", what }));
  if (revoked) return [{ kind: "rule", what: revoked.rule, why: `Revoked by ${revoked.by.name}`, by: revoked.by }];
  if (!modeChange) return [];
  const { from, to, by, timeLimits, cause } = modeChange;
  const what = from && from !== to ? `${MODE_LABELS[from]} → ${MODE_LABELS[to]}` : MODE_LABELS[to];
  const why =
    cause === "plan-approved" && by
      ? text.replace(describeCause(modeChange), (words) => `${words} by ${by.name}`)
      : text;
  return [{ kind: "mode", what, why, mode: to, by, timeLimits }];
}
