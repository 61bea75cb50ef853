import type { Answer, Request } from "../../../protocol/request.ts";
import { type Fields, fieldsOf, listOf, textOf } from "../../fields.ts";
import type { HookCall } from "./hook-listener.ts";

/** In this role the mod tells what the person chose, and waits for the next thing to ask. */
export const STAND_IN = "StandIn";

const ALLOW = "Allow";
const DENY = "Deny";
const SHOW = "Show in full, and answer only here";
/** Such text surely fits on the screen, and has nothing that could hide a part of it. */
const SHOWN_WHOLE = /^(?:[^\p{C}]{0,200}(?:\n|$)){1,6}$/u;

export type Hidden = { request: Request; input: Fields };

/**
 * For a subagent in the background, Claude Code opens no dialog until the hooks have replied, and ours waits for a
 * device. So the mod asks in that dialog's place, one request at a time.
 */
export class StandIn {
  /** The mod is running. */
  hasBeenHeard = false;
  /** With no answer, the person wants Claude Code's own dialog. */
  readonly #answered: (id: string, answer: Answer | undefined) => void;
  #mod: HookCall | undefined;
  /** `hook` is the PermissionRequest of the mod's own question, and replying to it closes the question. */
  #shown: { id: string; question: string; hook?: HookCall } | undefined;

  constructor(answered: (id: string, answer: Answer | undefined) => void) {
    this.#answered = answered;
  }

  /** Returns whether the call was the stand-in's. */
  take(call: HookCall): boolean {
    const { hook_event_name: event, tool_input, chosen } = call.input;
    const shown = this.#shown;
    if (event === STAND_IN) {
      // A mod that has started again leaves its earlier wait behind.
      this.#mod?.reply({});
      this.#mod = call;
      this.hasBeenHeard = true;
      this.#shown = undefined;
      if (shown) this.#answered(shown.id, answerFrom(textOf(chosen)));
      return true;
    }
    const [asked] = listOf(fieldsOf(tool_input).questions);
    if (event !== "PermissionRequest" || !shown || asked?.question !== shown.question) return false;
    shown.hook = call;
    return true;
  }

  /** Ends the mod's wait for good. Returns false if the mod was not waiting. */
  dismiss(): boolean {
    const mod = this.#mod;
    this.#mod = undefined;
    mod?.reply({});
    return mod !== undefined;
  }

  show(hidden: Hidden[]): void {
    const shown = this.#shown;
    if (shown && !hidden.some(({ request }) => request.id === shown.id)) {
      const decision = { behavior: "deny", message: "It needs no answer any more." };
      shown.hook?.reply({ hookSpecificOutput: { hookEventName: "PermissionRequest", decision } });
    }
    const [next] = hidden;
    if (!this.#mod || !next) return;
    const asking = questionFor(next);
    this.#shown = { id: next.request.id, question: asking.question };
    this.#mod.reply(asking);
    this.#mod = undefined;
  }
}

function questionFor({ request, input }: Hidden): { question: string; options: string[] } {
  const fields = fieldsOf(input.tool_input);
  const tool = textOf(input.tool_name);
  const detail = textOf(tool.startsWith("mcp__") ? "" : (fields.command ?? fields.file_path)) || JSON.stringify(fields);
  const who = `The ${request.subagent} subagent wants to use ${tool}`;
  if (request.kind !== "permission" || !SHOWN_WHOLE.test(detail)) return { question: `${who}.`, options: [SHOW, DENY] };
  return { question: `${who}:\n${detail}\nAllow it?`, options: [ALLOW, DENY, SHOW] };
}

/** Esc gives nothing, and words of the person's own are a reason to refuse. */
function answerFrom(chosen: string): Answer | undefined {
  if (!chosen || chosen === SHOW) return undefined;
  return chosen === ALLOW ? { type: "allow" } : { type: "deny", message: chosen === DENY ? "Not allowed." : chosen };
}
