import { categoryOf } from "./tools.ts";

/** Only a person may answer these tools. */
export const FOR_A_PERSON = ["ExitPlanMode", "AskUserQuestion"];

/** Plan allows these anyway, so asking about them would only get in the way. */
const HARMLESS = ["read", "search", "todo", "subagent"];

/** Allow rules apply in Plan too, so each that allows a whole tool is met with an ask rule, which outranks it. */
export function overriddenInPlan(allowRules: string[]): string[] {
  const wholeTools = allowRules.flatMap((rule) => /^([^()]+)(?:\([\s*:/.]*\))?$/.exec(rule.trim())?.[1] ?? []);
  return [...new Set(wholeTools)].filter(
    (tool) => !HARMLESS.includes(categoryOf(tool)) && !FOR_A_PERSON.includes(tool),
  );
}

/** Returns whether any of these allow rules, however narrow, is for a tool that Plan would ask about. */
export function allowsChanges(allowRules: string[]): boolean {
  return overriddenInPlan(allowRules.map((rule) => rule.replace(/\(.*/s, ""))).length > 0;
}
