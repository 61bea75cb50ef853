import type { Outcome, Request } from "../protocol/request.ts";

/** Says in a few words how a request ended. */
export function outcomeText(request: Request, outcome: Outcome): string {
  if (outcome.type === "withdrawn") return `withdrawn: ${outcome.reason}`;
  const { answer, by } = outcome;
  if (answer.type === "choose") return `answered by ${by.name}: ${answer.choices.flat().join("; ")}`;
  const [yes, no] = request.kind === "plan" ? ["approved", "rejected"] : ["allowed", "denied"];
  if (answer.type === "allow") {
    const scope = answer.remember ? `, for this ${answer.remember === "project" ? "project" : "chat"}` : "";
    return `${answer.plan ? "edited and " : ""}${yes} by ${by.name}${scope}`;
  }
  return `${no} by ${by.name}${answer.message ? `: ${answer.message}` : ""}`;
}
