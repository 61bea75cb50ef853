import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { PermissionUpdate } from "@anthropic-ai/claude-agent-sdk";
import type { Mode } from "../../../protocol/mode.ts";
import type { Answer, Request } from "../../../protocol/request.ts";
import type { TerminalReport } from "../../../protocol/terminal.ts";
import { type Fields, fieldsOf, listOf, textOf } from "../../fields.ts";
import { currentText } from "../open-requests.ts";
import { modeFrom, PERMISSION_MODES } from "../translate/modes.ts";
import { fingerprintOf, requestFrom, resultFrom } from "../translate/requests.ts";
import { categoryOf } from "../translate/tools.ts";
import type { HookCall } from "./hook-listener.ts";
import type { Hidden } from "./stand-in.ts";

/** A dialog counts as gone once the UI has not been waiting for this many looks. */
const LOOKS_UNTIL_GONE = 3;

type Call = { tool: string; fingerprint: string; agent: unknown };
type Dialog = {
  request: Request;
  fingerprint: string;
  /** The hook is held until either side has answered. */
  hook: HookCall | undefined;
  /** A device gave this answer, which may yet lose the race. */
  given?: Answer;
  /** This counts from when the UI was last seen waiting. */
  looksAway?: number;
  /** It is a background subagent's, so the UI shows it only once the hook has replied. */
  isHidden?: boolean;
};

/** Follows the UI's permission dialogs. Each races a PermissionRequest hook, which waits for a device's answer. */
export class Dialogs {
  /** These were answered in the terminal, and are not yet reported. */
  settled: TerminalReport["settled"] = [];
  /** These calls have begun and not asked. A PermissionRequest does not name its call. */
  readonly #calls = new Map<string, Call>();
  readonly #dialogs = new Map<string, Dialog>();
  /** These calls of the main agent may be running a subagent in the foreground. */
  readonly #delegating = new Set<string>();
  readonly #changed: () => void;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  get open(): TerminalReport["requests"] {
    return [...this.#dialogs.values()].flatMap(({ request, fingerprint, hook }) =>
      hook ? { request, fingerprint } : [],
    );
  }

  get hidden(): Hidden[] {
    return [...this.#dialogs.values()].flatMap(({ request, hook, isHidden }) =>
      hook && isHidden ? { request, input: hook.input } : [],
    );
  }

  begin(input: Fields): void {
    const id = textOf(input.tool_use_id);
    const call = callOf(input);
    this.#calls.set(id, call);
    const delegates = call.tool === "Skill" || categoryOf(call.tool) === "subagent";
    if (delegates && call.agent === undefined) this.#delegating.add(id);
  }

  async ask(hook: HookCall, cwd: string): Promise<void> {
    const { input } = hook;
    const { tool, fingerprint, agent } = callOf(input);
    const alike = [...this.#calls].filter(([, call]) => call.tool === tool && call.agent === agent);
    // Another hook may have rewritten the input.
    const [id = crypto.randomUUID()] = alike.find(([, call]) => call.fingerprint === fingerprint) ?? alike.at(-1) ?? [];
    this.#calls.delete(id);

    const fields = fieldsOf(input.tool_input);
    const suggestions = listOf(input.permission_suggestions) as PermissionUpdate[];
    const describe = (file: string | null | undefined): Request => ({
      ...requestFrom({ tool, input: fields, toolUseID: id, suggestions }, cwd, file),
      ...(agent !== undefined && { subagent: textOf(input.agent_type) || "Subagent" }),
    });
    const dialog: Dialog = { request: describe(null), fingerprint, hook: undefined };
    this.#dialogs.set(id, dialog);
    let isClosed = false;
    hook.onClose(() => {
      isClosed = true;
      dialog.hook = undefined;
      this.#changed();
    });
    if (categoryOf(tool) === "edit") {
      dialog.request = describe(await currentText(resolve(cwd, textOf(fields.file_path ?? fields.notebook_path))));
    }
    if (isClosed || !this.#dialogs.has(id)) return hook.reply({});
    dialog.hook = hook;
    this.#changed();
  }

  /** `mode` is what an allowed call switches the UI to. */
  answer(id: string, answer: Answer, mode: Mode | undefined): void {
    const dialog = this.#dialogs.get(id);
    if (!dialog?.hook) return;
    const { input } = dialog.hook;
    const result = resultFrom(fieldsOf(input.tool_input), answer);
    const rules = listOf(input.permission_suggestions).filter(
      ({ type, behavior }) => answer.type === "allow" && answer.remember && type === "addRules" && behavior === "allow",
    );
    const updates = [...rules, ...(mode ? [{ type: "setMode", mode: PERMISSION_MODES[mode] }] : [])];
    const decision =
      result.behavior === "deny"
        ? result
        : {
            behavior: "allow",
            // With an input, an ask rule would be checked again, and would keep the dialog open.
            ...(dialog.request.kind !== "permission" && { updatedInput: result.updatedInput }),
            updatedPermissions: updates.map((update) => ({ ...update, destination: "session" })),
          };
    dialog.hook.reply({ hookSpecificOutput: { hookEventName: "PermissionRequest", decision } });
    dialog.hook = undefined;
    dialog.given = answer;
  }

  /** Takes what the person chose in a hidden dialog's stand-in. With no answer, the UI opens the dialog itself. */
  answerHidden(id: string, answer: Answer | undefined): void {
    const dialog = this.#dialogs.get(id);
    if (!dialog?.hook) return;
    if (answer) this.answer(id, answer, undefined);
    this.#release(dialog, answer);
  }

  /** The call has run, so somebody allowed it. */
  ran(input: Fields, isSandboxed: boolean): void {
    const id = textOf(input.tool_use_id);
    const dialog = this.#forget(id);
    if (!dialog) return;
    const { request, given } = dialog;
    const answer = allowedAs(request, input, isSandboxed);
    const joined = (said: Answer) =>
      said.type === "choose" ? said.choices.map((picks) => picks.join(", ")) : said.type;
    if (!given || !isDeepStrictEqual(joined(given), joined(answer))) this.#settle(request, answer);
  }

  /** These calls are over. Any that asked and has not run was refused. */
  over(ids: string[]): void {
    for (const dialog of ids.flatMap((id) => this.#forget(id) ?? [])) {
      if (!dialog.given) this.#settle(dialog.request, { type: "deny" });
    }
  }

  /** The main agent's turn has ended. A subagent in the background may still be asking. */
  endTurn(byRefusal: boolean): void {
    const own = [...this.#dialogs].flatMap(([id, { request }]) => (request.subagent ? [] : id));
    if (byRefusal) this.over(own);
    for (const id of own) this.#forget(id);
    this.#delegating.clear();
    for (const [id, { agent }] of this.#calls) if (agent === undefined) this.#calls.delete(id);
  }

  /** An answer in the terminal fires no hook until its call is over, and a command may run for long. */
  look(isWaiting: boolean): void {
    for (const dialog of this.#dialogs.values()) {
      dialog.isHidden ||= dialog.request.subagent !== undefined && !this.#delegating.size;
      if (dialog.isHidden) continue;
      if (isWaiting) dialog.looksAway = 0;
      else if (dialog.hook && dialog.looksAway !== undefined && ++dialog.looksAway >= LOOKS_UNTIL_GONE) {
        this.#release(dialog);
      }
    }
  }

  #release(dialog: Dialog, answer?: Answer): void {
    dialog.hook?.reply({});
    dialog.hook = undefined;
    this.#settle(dialog.request, answer);
  }

  #forget(id: string): Dialog | undefined {
    const dialog = this.#dialogs.get(id);
    dialog?.hook?.reply({});
    this.#dialogs.delete(id);
    this.#calls.delete(id);
    this.#delegating.delete(id);
    return dialog;
  }

  #settle(request: Request, answer?: Answer): void {
    this.settled = [...this.settled, { request, answer }];
    this.#changed();
  }
}

function callOf({ tool_name, tool_input, agent_id: agent }: Fields): Call {
  return { tool: textOf(tool_name), fingerprint: fingerprintOf(textOf(tool_name), tool_input), agent };
}

function allowedAs(
  request: Request,
  { tool_input, tool_response, permission_mode }: Fields,
  isSandboxed: boolean,
): Answer {
  if (request.kind === "question") {
    const answers = fieldsOf(fieldsOf(tool_response).answers ?? fieldsOf(tool_input).answers);
    return { type: "choose", choices: request.questions.map(({ question }) => [textOf(answers[question])]) };
  }
  const mode = request.kind === "plan" ? modeFrom(permission_mode, isSandboxed) : undefined;
  const { plan, planWasEdited } = fieldsOf(tool_response);
  const edited = request.kind === "plan" && planWasEdited === true && textOf(plan) !== request.plan && textOf(plan);
  return { type: "allow", ...(mode && mode !== "plan" && { mode }), ...(edited && { plan: edited }) };
}
