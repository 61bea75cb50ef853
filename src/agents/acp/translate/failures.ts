import type { TurnEnd } from "../../../core/agent-event.ts";
import type { Exit } from "../../../keeper/process.ts";
import type { Failure } from "../../../protocol/chat.ts";
import type { AgentProblem } from "../../../protocol/host.ts";
import { messageOf } from "../../../protocol/refusal.ts";
import { TranscriptGone } from "../../agent.ts";
import { type Fields, fieldsOf, oneLine, textOf } from "../../fields.ts";
import type { Profile } from "../profile.ts";
import type { Option } from "./options.ts";

const DETAIL_CHARS = 8_000;

/**
 * ACP has one code for "sign in", which agents use for other errors or not at all, so the message decides the cause.
 */
const SIGNED_OUT = /authentication required|unauthori[sz]ed|\b401\b|api[ _-]?key|not (logged|signed) in/i;
const LIMITED = /\b429\b|rate.?limit|usage limit|quota/i;
const HELD_ELSEWHERE = /active writer|already (open|in use)/i;

const CUT_SHORT: Record<string, string> = {
  max_tokens: "stopped at the model's limit on tokens",
  max_turn_requests: "stopped at its limit on steps for one turn",
  refusal: "refused to go on",
};

/** This error's message is ready to show to a person. */
export class AgentFailure extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.message);
    this.failure = failure;
  }
}

export function missing({ name, command, fixes }: Profile): AgentProblem {
  return { cause: "missing", message: `${name} is not installed: \`${command}\` was not found.`, fix: fixes.install };
}

/** Agents put the reason in a JSON-RPC error's data, under "Internal error". */
export function errorText(error: unknown): string {
  const { data } = fieldsOf(error);
  const { details, message } = fieldsOf(data);
  const reason = textOf(data) || textOf(details) || textOf(message);
  const said = messageOf(error);
  const text = !reason || said.includes(reason) ? said : `${said}: ${reason}`;
  return text.replace(/^Internal error: /, "").slice(0, DETAIL_CHARS);
}

export function isGone(said: string): boolean {
  return /(session|thread|resource).{0,80}not found|no (rollout|previous sessions?) found|missing source rollout|invalid session/i.test(
    said,
  );
}

export function requireSignedIn({ quirks }: Profile, model: Option | undefined): void {
  if (quirks.modelsNeedSignIn && !model?.choices.length) throw new Error("It offers no model, as it is not signed in.");
}

export function failureOf({ name, fixes }: Profile, error: unknown): Failure {
  if (error instanceof AgentFailure) return error.failure;
  if (error instanceof TranscriptGone) return { cause: "transcript", message: error.message };
  const detail = errorText(error);
  if (SIGNED_OUT.test(detail)) {
    return { cause: "credentials", message: `${name} is not signed in. ${fixes.signIn}`, detail };
  }
  if (LIMITED.test(detail)) {
    return { cause: "rate-limit", message: `${name} has reached a usage limit. Retry when it has reset.`, detail };
  }
  if (HELD_ELSEWHERE.test(detail)) {
    return { cause: "elsewhere", message: `Another ${name} has this session open. Close it there and retry.`, detail };
  }
  const line = oneLine(detail);
  return { cause: "agent", message: `${name} failed: ${line}`, ...(line !== detail && { detail }) };
}

export function problemOf(profile: Profile, error: unknown): AgentProblem {
  const { cause, message, detail = "" } = failureOf(profile, error);
  const { name, fixes } = profile;
  if (cause === "credentials") return { cause, message: `${name} is not signed in.`, fix: fixes.signIn };
  const lines = detail.split("\n").filter((line) => !/^\s+at /.test(line));
  const reason = lines.findLast((line) => /error/i.test(line)) ?? lines.at(-1) ?? "";
  return { cause: "broken", message: `${message} ${oneLine(reason)}`.trim(), fix: fixes.install };
}

/** `fault` is why Reins ended the process, if it did. */
export function exitFailure(profile: Profile, exit: Exit, fault: string | undefined, started: boolean): Failure {
  const how = fault ?? (exit.signal ? `was ended by ${exit.signal}` : `exited with code ${exit.code}`);
  const remedy = started ? " Send a message to resume the chat." : "";
  const when = started || fault ? "" : " as it started";
  const detail = exit.stderr.trim();
  return { cause: "agent", message: `${profile.name} ${how}${when}.${remedy}`, ...(detail && { detail }) };
}

export function turnEndOf({ name }: Profile, reply: Fields): TurnEnd {
  const reason = textOf(reply.stopReason);
  if (reason === "cancelled") return { type: "stopped" };
  if (!Object.hasOwn(CUT_SHORT, reason)) return { type: "done" };
  return { type: "failed", failure: { cause: "agent", message: `${name} ${CUT_SHORT[reason]}.` } };
}
