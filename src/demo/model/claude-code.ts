import { resolve } from "node:path";
import type { Call, CallResult, Conversation } from "./script.ts";

/** A message to the model is reduced to what a script can use. */
export type Message = { role: string; texts: string[]; results: CallResult[] };

const REMINDER = /<system-reminder>.*?<\/system-reminder>/gs;
const STEERED = /The user sent (?:a new|the following) message.*:\n([\s\S]*?)(?=\n\n|\n?<\/system-reminder>|$)/g;
const AGENT_WRITTEN = /^(?:<[a-z_-]+>|\[Request interrupted|\[Image|\[SYSTEM|Continue from where you left|Tool loaded)/;
const FOLDER = /^[ -]*(?:Primary working|Working) directory: (.+)$/gm;
const PLAN_MODE_NOTICE =
  /## Exited Plan Mode|Plan mode (?:is|still) active[\s\S]*?[ (]((?:[A-Z]:)?[\\/].*?[\\/]plans[\\/]\S+\.md)/g;

/** Separates what a person typed from all that Claude Code wraps around it. */
export function readConversation(messages: Message[]): Conversation & { cwd: string } {
  const conversation: Conversation = { prompts: [], planFile: undefined, rounds: [] };
  let cwd = "";
  let planFile: string | undefined;

  for (const { role, texts, results } of messages) {
    if (role === "assistant") continue;
    if (results.length > 0) {
      const plain = results.map((result) => ({ ...result, text: withoutReminders(result.text) }));
      conversation.rounds.push({ results: plain, planFile });
    }
    const everything = [...results.map((result) => result.text), ...texts].join("\n\n");
    for (const [, folder = ""] of everything.matchAll(FOLDER)) cwd = folder;
    for (const [, file] of everything.matchAll(PLAN_MODE_NOTICE)) planFile = file;

    const prompts = [
      ...results.flatMap((result) => steeredPrompts(result.text)),
      ...texts.flatMap((text) => promptsIn(text, role)),
    ];
    if (prompts.length > 0) {
      conversation.prompts.push(...prompts);
      conversation.rounds = [];
    }
    (conversation.rounds.at(-1) ?? conversation).planFile = planFile;
  }
  return { ...conversation, cwd };
}

function promptsIn(text: string, role: string): string[] {
  const steered = steeredPrompts(text);
  if (steered.length > 0 || role !== "user") return steered;
  const typed = withoutReminders(text);
  return typed && !AGENT_WRITTEN.test(typed) ? [typed] : [];
}

function steeredPrompts(text: string): string[] {
  return Array.from(text.matchAll(STEERED), ([, prompt = ""]) => prompt.trim());
}

function withoutReminders(text: string): string {
  return text.replace(REMINDER, "").trim();
}

/** Returns the Claude Code tool that carries out a call. */
export function toolFor(call: Call, cwd: string): { name: string; input: unknown } {
  switch (call.type) {
    case "run": {
      const { command, description = "Scripted command", background } = call;
      return { name: "Bash", input: { command, description, run_in_background: background || undefined } };
    }
    case "read":
      return { name: "Read", input: { file_path: resolve(cwd, call.path) } };
    case "write":
      return { name: "Write", input: { file_path: resolve(cwd, call.path), content: call.text } };
    case "edit":
      return {
        name: "Edit",
        input: { file_path: resolve(cwd, call.path), old_string: call.before, new_string: call.after },
      };
    case "ask": {
      const questions = call.questions.map(({ options, ...question }) => ({
        ...question,
        multiSelect: false,
        options: Object.entries(options).map(([label, description]) => ({ label, description })),
      }));
      return { name: "AskUserQuestion", input: { questions } };
    }
    case "addTodo":
      return { name: "TaskCreate", input: { subject: call.text, description: call.text } };
    case "markTodo":
      return {
        name: "TaskUpdate",
        input: { taskId: call.id, status: call.status === "done" ? "completed" : "in_progress" },
      };
    case "subagent":
      return {
        name: "Agent",
        input: { description: "Scripted subagent", prompt: call.prompt, run_in_background: call.background },
      };
    case "enterPlan":
      return { name: "EnterPlanMode", input: {} };
    case "proposePlan":
      return { name: "ExitPlanMode", input: { plan: call.plan } };
    case "tool":
      return { name: call.name, input: call.input };
  }
}
