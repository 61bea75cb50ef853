import { type Fields, fieldsOf, listOf } from "../fields.ts";
import { overlay, withPermissions } from "./flags.ts";

export type Additions = {
  allow?: string[];
  ask?: string[];
  folders?: string[];
  hooks?: Record<string, unknown[]>;
  /** These are the settings of Sandbox. */
  sandbox?: Fields;
};

/**
 * Returns the flag settings of a process, in the terminal UI or under the SDK. Claude Code has one such layer, so it
 * holds the person's `--settings` as well as what Reins adds and overrides.
 */
export function flagSettings(
  own: Fields,
  { allow = [], ask = [], folders = [], hooks = {}, sandbox }: Additions = {},
): Fields {
  const ownHooks = fieldsOf(own.hooks);
  const merged = Object.entries(hooks).map(([event, added]) => [event, [...listOf(ownHooks[event]), ...added]]);
  return {
    ...withPermissions(own, { allow, ask, ...(folders.length > 0 && { additionalDirectories: folders }) }),
    hooks: { ...ownHooks, ...Object.fromEntries(merged) },
    askUserQuestionTimeout: "never",
    dialogExpiry: "never",
    // Otherwise an agent in Plan could hand its work, unasked, to a chat in Accept edits or Auto.
    crossSessionInbound: "refuse",
    // Otherwise a command in Plan goes to the reviewer, and not to a person.
    useAutoModeDuringPlan: false,
    // Otherwise a sandboxed command runs unasked in every mode. The person's sandbox itself stays on.
    sandbox: overlay(own.sandbox, sandbox ?? { autoAllowBashIfSandboxed: false }),
  };
}
