/** A client branches on this code, and never on the words of a message. */
export type RefusalReason =
  /** The input is wrong in itself. */
  | "invalid"
  | "not-found"
  /** It is too late or too early: the chat has moved on, or someone else answered first. */
  | "conflict"
  | "forbidden"
  | "limit"
  /** The machine or the agent can't do it. */
  | "unavailable";

/** The JSON-RPC error code of a refusal. The reason travels as `data.reason`. */
export const REFUSAL_CODE = -32000;

/** A "no" from the host. Its message is for a person, and names the cause and the remedy. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly reason: RefusalReason;

  constructor(reason: RefusalReason, message: string) {
    super(message);
    this.reason = reason;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
