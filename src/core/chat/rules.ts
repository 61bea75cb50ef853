import type { Chat } from "../../protocol/chat.ts";
import type { Project } from "../../protocol/project.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Actor } from "../../protocol/request.ts";
import { refuseApprover } from "../roles.ts";
import { allRules } from "./launch-spec.ts";
import { addNotice, type Transition } from "./transition.ts";

/** Adds the rules of a request that was allowed. The request's own row tells of them. */
export function rememberRules(tx: Transition, rules: string[], scope: true | "project", by: Actor): void {
  const { state } = tx;
  const added = (to: Pick<Chat, "rules">) => [...new Set([...to.rules, ...rules])];
  if (scope === "project") {
    refuseApprover(by, "allow this in every chat of the project");
    if (!state.project) throw new Error("The host names a chat's project before it takes a rule for it.");
    state.project = { ...state.project, rules: added(state.project) };
  } else state.rules = added(state);
  tx.effects.push({ type: "setRules", rules: allRules(state) });
}

/** Like a narrower mode, it is journaled first, and a process that does not confirm it is ended. */
export function revokeRule(tx: Transition, rule: string, by: Actor): void {
  const { state } = tx;
  if (!state.rules.includes(rule)) {
    const remedy = state.project?.rules.includes(rule)
      ? "It is the project's: revoke it with `reins rules --project`."
      : "`reins rules` lists its rules.";
    throw new Refusal("not-found", `The chat has no rule "${rule.slice(0, 200)}". ${remedy}`);
  }
  state.rules = state.rules.filter((other) => other !== rule);
  addNotice(tx, { topic: "info", text: `The rule ${rule} was revoked by ${by.name}`, revoked: { rule, by } });
  tx.effects.push({ type: "setRules", rules: allRules(state), orEnd: true });
}

/** Brings the chat's copy of its project's rules up to date. `by` has just changed them, if that is the reason. */
export function takeProject(tx: Transition, project: Project, by?: Actor): void {
  const { state } = tx;
  const before = state.project?.rules ?? [];
  const added = project.rules.filter((rule) => !before.includes(rule));
  const dropped = before.filter((rule) => !project.rules.includes(rule));
  const hasNews = added.length + dropped.length > 0;
  if (hasNews || state.project?.path !== project.path) state.project = project;
  const tell = (rules: string[], words: string) => {
    if (!rules.length) return;
    const why = by ? `${words} by ${by.name}` : words;
    addNotice(tx, { topic: "info", text: `${why}: ${rules.join(", ")}`, access: { what: rules, why, by } });
  };
  tell(added, "Always allowed in this project");
  tell(dropped, "Revoked in this project");
  if (hasNews) tx.effects.push({ type: "setRules", rules: allRules(state), orEnd: dropped.length > 0 });
}
