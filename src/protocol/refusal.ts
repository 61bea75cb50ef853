/** A client branches on this code, and never on the words of a message. */
export type RefusalReason =
  /** The input is wrong in itself. */
  | "invalid"
  | "not-found"
  /** It is too late or too early: the chat has moved on, or someone else answered first. */
  | "conflict"
  | "forbidden"
  /** It would run a folder's own programs, and works once a person has trusted the folder. */
  | "untrusted"
  | "limit"
  /** The new chat would lose a restriction from a terminal UI's flags, and no person has agreed to that. */
  | "loses-flags"
  /** The machine or the agent can't do it. */
  | "unavailable";

/** Every refusal has this JSON-RPC error code. The reason travels as `data.reason`. */
export const REFUSAL_CODE = -32000;

/** A refusal is a "no" from the host. Its message is for a person, and names the cause and the remedy. */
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
