import type { Failure } from "../../../protocol/chat.ts";
import type { AgentProgram } from "../../failures.ts";
import { fieldsOf, oneLine, parseFields, textOf } from "../../fields.ts";
import type { TurnError } from "../protocol.ts";

const LIMITS = /^(usageLimit|rateLimit|\w+SpendLimit)Exceeded$/;
const OUTAGES = /^(serverOverloaded|internalServerError|httpConnectionFailed|responseStream\w+|responseTooMany\w+)$/;
/** Codex has no name for these. */
const DISCONNECTED = /^(stream disconnected|connection failed|request timed out)/i;

/** Describes an error of the model's API, from Codex's name for it and its own words. */
export function turnFailure({ name, fixes }: AgentProgram, error: TurnError | null): Failure {
  const { message = "", codexErrorInfo: info, additionalDetails } = error ?? {};
  // For some errors it passes on the API's whole reply.
  const said = textOf(fieldsOf(parseFields(message).error).message) || message;
  const detail = [said, additionalDetails].filter(Boolean).join("\n");
  const status = fieldsOf(Object.values(fieldsOf(info))[0]).httpStatusCode;
  if (info === "unauthorized" || status === 401) {
    return { cause: "credentials", message: `The API rejected ${name}'s sign-in or key. ${fixes.signIn}`, detail };
  }
  if (LIMITS.test(textOf(info)) || status === 429) {
    return {
      cause: "rate-limit",
      message: `${name} has reached a usage limit. Retry when it has reset.`,
      detail,
      resumable: true,
    };
  }
  const line = oneLine(said) || "it gave no reason.";
  const failure = { message: `${name} failed: ${line}`, ...(detail && line !== detail && { detail }) };
  const kind = textOf(info) || (Object.keys(fieldsOf(info))[0] ?? "");
  const isOutage = typeof status === "number" ? status >= 500 : OUTAGES.test(kind) || DISCONNECTED.test(said);
  return isOutage ? { cause: "outage", ...failure, resumable: true } : { cause: "agent", ...failure };
}
