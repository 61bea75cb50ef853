import { createHash } from "node:crypto";
import type { CanUseTool, HookJSONOutput, PermissionResult } from "@anthropic-ai/claude-agent-sdk";
import type { Answer, Question, Request } from "../../../protocol/request.ts";
import { type Fields, fieldsOf, listOf, oneLine, textOf } from "../../fields.ts";
import { proposedDiff } from "./diffs.ts";
import { PERMISSION_MODES } from "./modes.ts";
import { describeCall } from "./tools.ts";

/** A call that the agent asks about. */
export type Asked = { tool: string; input: Fields } & Omit<Parameters<CanUseTool>[2], "signal" | "requestId">;

const NO_PLAN = "The agent asks to leave Plan, but has written no plan. Approve to let it go on, or ask for a plan.";

const LABELLED_TOOLS = ["Bash", "PowerShell", "Monitor", "Agent", "Task"];

const PLAN_EDITED =
  "The user edited your plan before approving it. Follow the approved text, not the one that you wrote.";

/** `file` is what the file that the call edits holds now: `null` if there is none, `undefined` if it can't be read. */
export function requestFrom(asked: Asked, cwd: string, file: string | null | undefined): Request {
  const { tool, input, toolUseID: id } = asked;
  if (tool === "ExitPlanMode") {
    return {
      id,
      kind: "plan",
      title: "Approve this plan?",
      plan: textOf(input.plan).trim() ? textOf(input.plan) : NO_PLAN,
      editable: true,
    };
  }
  if (tool === "AskUserQuestion") {
    const questions = listOf(input.questions).map(questionFrom);
    return { id, kind: "question", title: oneLine(questions.map(({ question }) => question).join(" ")), questions };
  }

  if (tool === "SandboxNetworkAccess") {
    const rules = rulesOnOffer(asked);
    const reason = "A command in the sandbox wants this host. Once allowed, it stays open until the agent next sleeps.";
    return {
      id,
      kind: "permission",
      title: `Connect to ${oneLine(textOf(input.host))}`,
      tool,
      reason,
      ...(rules.length > 0 && { rules }),
    };
  }

  const { text, category, ...view } = describeCall(tool, input, cwd);
  const rules = rulesOnOffer(asked);
  const isEdit = category === "edit";
  return {
    id,
    kind: "permission",
    title: text,
    ...view,
    ...(isEdit && { diffs: [proposedDiff(tool, input, view.path ?? "", file === undefined ? "" : file)] }),
    ...(isEdit && file === undefined && { note: "The file is too large or can't be read, so its text is not shown." }),
    ...(asked.decisionReason && { reason: asked.decisionReason }),
    ...(rules.length > 0 && { rules }),
    ...(asked.defaultToNo && { risky: true }),
  };
}

export function resultFrom(input: Fields, answer: Answer): PermissionResult {
  if (answer.type === "deny") {
    return { behavior: "deny", message: answer.message ?? "The user denied this.", interrupt: !answer.message };
  }
  if (answer.type === "choose") {
    const answers = listOf(input.questions).map(({ question }, index) => [question, answer.choices[index]?.join(", ")]);
    return { behavior: "allow", updatedInput: { ...input, answers: Object.fromEntries(answers) } };
  }
  if (!answer.mode) return { behavior: "allow", updatedInput: input };
  // With `plan` in the input, the model is told that the person edited it.
  const { plan: _plan, ...unedited } = input;
  return {
    behavior: "allow",
    updatedInput: answer.plan ? { ...unedited, plan: answer.plan } : unedited,
    updatedPermissions: [{ type: "setMode", mode: PERMISSION_MODES[answer.mode], destination: "session" }],
  };
}

/** Converts an answer to the form in which a hook gives it. */
export function hookOutputFrom(
  hookEventName: "PreToolUse" | "PreSkillShellCommand",
  input: Fields,
  answer: Answer,
): HookJSONOutput {
  const result = resultFrom(input, answer);
  // Any `updatedInput` stops a skill's command.
  const allowed = result.behavior === "allow" &&
    hookEventName === "PreToolUse" && { updatedInput: result.updatedInput };
  const rest = result.behavior === "deny" ? { permissionDecisionReason: result.message } : allowed;
  const edited = answer.type === "allow" && answer.plan && { additionalContext: PLAN_EDITED };
  return { hookSpecificOutput: { hookEventName, permissionDecision: result.behavior, ...rest, ...edited } };
}

/** Leaves out the label that the model words anew each time that it makes a call. */
export function withoutLabel(tool: string, input: Fields): Fields {
  // For other tools, such as one that files a ticket, a description is part of what the call does.
  if (!LABELLED_TOOLS.includes(tool)) return input;
  const { description: _label, ...rest } = input;
  return rest;
}

export function fingerprintOf(tool: string, input: unknown): string {
  const sorted = (_key: string, value: unknown) =>
    value === fieldsOf(value) && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(fieldsOf(value)).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return createHash("sha256")
    .update(JSON.stringify([tool, input], sorted))
    .digest("hex");
}

function questionFrom({ question, header, multiSelect, options }: Fields): Question {
  return {
    question: textOf(question),
    ...(textOf(header) && { header: textOf(header) }),
    multiSelect: multiSelect === true,
    options: listOf(options).map(({ label, description, preview }) => ({
      label: textOf(label),
      ...(textOf(description) && { description: textOf(description) }),
      ...(textOf(preview) && { preview: textOf(preview) }),
    })),
  };
}

function rulesOnOffer({ suggestions = [], suppressAlwaysAllowRule, matchedAskRule }: Asked): string[] {
  // An ask rule outranks any allow rule, so remembering one would do nothing.
  if (suppressAlwaysAllowRule || matchedAskRule) return [];
  const rules = suggestions
    .flatMap((update) => (update.type === "addRules" && update.behavior === "allow" ? update.rules : []))
    .map(({ toolName, ruleContent }) =>
      ruleContent ? `${toolName}(${ruleContent.replace(/[\\()]/g, "\\$&")})` : toolName,
    );
  return [...new Set(rules)];
}
