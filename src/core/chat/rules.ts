import { Refusal } from "../../protocol/refusal.ts";
import type { Actor } from "../../protocol/request.ts";
import { addNotice, type Transition } from "./transition.ts";

/** Like a narrower mode, it is journaled first, and a process that does not confirm it is ended. */
export function revokeRule(tx: Transition, rule: string, by: Actor): void {
  const { state } = tx;
  if (!state.rules.includes(rule)) {
    throw new Refusal("not-found", `The chat has no rule "${rule.slice(0, 200)}". \`reins rules\` lists its rules.`);
  }
  state.rules = state.rules.filter((other) => other !== rule);
  addNotice(tx, { topic: "info", text: `The rule ${rule} was revoked by ${by.name}`, revoked: { rule, by } });
  tx.effects.push({ type: "setRules", rules: state.rules, orEnd: true });
}
