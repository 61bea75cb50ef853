import type { TurnEnd } from "../../../core/agent-event.ts";
import { type Fields, textOf } from "../../fields.ts";
import type { Profile } from "../profile.ts";
import type { Option } from "./options.ts";

const CUT_SHORT: Record<string, string> = {
  max_tokens: "stopped at the model's limit on tokens",
  max_turn_requests: "stopped at its limit on steps for one turn",
  refusal: "refused to go on",
};

export function requireSignedIn({ quirks }: Profile, model: Option | undefined): void {
  if (quirks.modelsNeedSignIn && !model?.choices.length) throw new Error("It offers no model, as it is not signed in.");
}

export function turnEndOf({ name }: Profile, reply: Fields): TurnEnd {
  const reason = textOf(reply.stopReason);
  if (reason === "cancelled") return { type: "stopped" };
  if (!Object.hasOwn(CUT_SHORT, reason)) return { type: "done" };
  return { type: "failed", failure: { cause: "agent", message: `${name} ${CUT_SHORT[reason]}.` } };
}
