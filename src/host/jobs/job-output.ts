import { beyondRole } from "../../protocol/access.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Actor } from "../../protocol/request.ts";

/** A job, such as `!cat .env` or a dev server, prints what no chat's agent may have seen. */
export function mayReadJobOutput({ role }: Actor): boolean {
  return role !== "watch";
}

export function requireJobOutput(actor: Actor): void {
  if (!mayReadJobOutput(actor)) throw new Refusal("forbidden", beyondRole("watch", "read this output"));
}

/** This replacer for `JSON.stringify` leaves the output out of a job's row, and of a failure that a job caused. */
export function withoutJobOutput(this: { topic?: unknown; cause?: unknown }, key: string, value: unknown): unknown {
  const isOutput = key === "detail" && (this.topic === "job" || this.cause === "setup" || this.cause === "check");
  return isOutput ? undefined : value;
}
