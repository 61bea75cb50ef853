import type { Exit } from "../keeper/process.ts";
import type { Failure } from "../protocol/chat.ts";
import type { AgentProblem } from "../protocol/host.ts";
import { messageOf } from "../protocol/refusal.ts";
import { findProgram } from "../system/programs.ts";
import { type Environment, TranscriptGone } from "./agent.ts";
import { fieldsOf, oneLine, parseFields, textOf } from "./fields.ts";

/** An agent that the person installs. */
export type AgentProgram = { name: string; command: string; fixes: { install: string; signIn: string } };

const DETAIL_CHARS = 8_000;

/** Agents use their error codes loosely or not at all, so the message decides the cause. */
const SIGNED_OUT = /authentication required|unauthori[sz]ed|\b401\b|api[ _-]?key|not (logged|signed) in/i;
const LIMITED =
  /\b429\b|rate.?limit|usage limit|quota|too many requests|resource.{0,10}exhausted|exhausted your capacity/i;
const HELD_ELSEWHERE = /active writer|already (open|in use)/i;

/** This error's message is ready to show to a person. */
export class AgentFailure extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.message);
    this.failure = failure;
  }
}

export function missing({ name, command, fixes }: AgentProgram): AgentProblem {
  return { cause: "missing", message: `${name} is not installed: \`${command}\` was not found.`, fix: fixes.install };
}

/** Returns the program's full path. Throws `AgentFailure` if it is not installed. */
export function requireProgram(program: AgentProgram, env: Environment): string {
  const path = findProgram(program.command, env);
  if (path) return path;
  const { message, fix } = missing(program);
  throw new AgentFailure({ cause: "agent", message: `${message} ${fix}` });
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

export function failureOf({ name, fixes }: AgentProgram, error: unknown): Failure {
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
  // Some agents pass on the API's reply as it came.
  const line = oneLine(textOf(fieldsOf(parseFields(detail).error).message) || detail);
  return { cause: "agent", message: `${name} failed: ${line}`, ...(line !== detail && { detail }) };
}

export function problemOf(program: AgentProgram, error: unknown): AgentProblem {
  const { cause, message, detail = "" } = failureOf(program, error);
  const { name, fixes } = program;
  if (cause === "credentials") return { cause, message: `${name} is not signed in.`, fix: fixes.signIn };
  const lines = detail.split("\n").filter((line) => !/^\s+at /.test(line));
  const reason = lines.findLast((line) => /error/i.test(line)) ?? lines.at(-1) ?? "";
  return {
    cause: "broken",
    message: `${message.replace(fixes.install, "")} ${oneLine(reason)}`.trim(),
    fix: fixes.install,
  };
}

/** `fault` is why Reins ended the process, if it did. */
export function exitFailure(program: AgentProgram, exit: Exit, fault: string | undefined, started: boolean): Failure {
  const how = fault ?? (exit.signal ? `was ended by ${exit.signal}` : `exited with code ${exit.code}`);
  const remedy = started ? " Send a message to resume the chat." : "";
  const when = started || fault ? "" : " as it started";
  const detail = exit.stderr.trim();
  return { cause: "agent", message: `${program.name} ${how}${when}.${remedy}`, ...(detail && { detail }) };
}

export function reattachFailure(detail: string): Failure {
  const message = "The turn was interrupted: the host could not get back to its agent.";
  return { cause: "interrupted", message, detail };
}
