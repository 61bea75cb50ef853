import { REINS } from "../../protocol/request.ts";
import { turnOf } from "./owner.ts";
import { answerRequest } from "./requests.ts";
import { type Transition, updateTurn } from "./transition.ts";

const DENIAL = "You can only read, and nobody will answer or approve anything. Put your findings in your reply.";
/** A reviewer that is still asking after this many denials in a turn is stopped. */
const MOST_DENIALS = 12;

/** Denies a reviewer's requests in the step that opens them, so that nobody could allow one. */
export function denyReviewer(tx: Transition): void {
  if (!tx.state.reviews) return;
  for (const { request } of tx.state.requests) {
    const denials = (turnOf(tx.state)?.denials ?? 0) + 1;
    updateTurn(tx, { denials });
    answerRequest(tx, request.id, { type: "deny", message: denials > MOST_DENIALS ? undefined : DENIAL }, REINS);
  }
}
