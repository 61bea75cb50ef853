import {
  type Call,
  type CallResult,
  call,
  type Part,
  proposePlan,
  prose,
  type ScriptContext,
  type ScriptRun,
} from "./script.ts";

const DEFAULT_PLAN = "# Plan\n\n1. Write plan-done.txt";

const COLOUR = { question: "Which colour?", header: "Colour", options: { Red: "Warm", Blue: "Cool" } };

/** Tests use this script, in which the last prompt spells out the turn. docs/internals/testing.md lists the verbs. */
export function* followVerbs(context: ScriptContext): ScriptRun<Part[]> {
  const steps = (context.prompts.at(-1) ?? "").split(" ;; ");
  // Prose waits here and travels with the next call, because a reply without a call ends the turn.
  const unsent: Part[] = [];
  let last: CallResult | undefined;

  for (const [index, step] of steps.entries()) {
    const [verb, rest] = firstWord(step);
    const isLast = index === steps.length - 1;
    if (verb === "say") unsent.push(prose("text", rest));
    else if (verb === "think") unsent.push(prose("thinking", rest), ...(isLast ? [prose("text", rest)] : []));
    else if (verb === "history") unsent.push(prose("text", JSON.stringify(context.prompts)));
    else if (verb === "stream") unsent.push(numberedStream(rest));
    else if (verb === "break") unsent.push({ type: "break", text: rest });
    else if (verb === "hang" || verb === "drop") return [...unsent, { type: verb }];
    else if (verb === "fail") return [{ type: "fail", status: Number(rest) || 400 }];
    else if (verb === "plan" || verb === "propose") {
      last = yield* proposePlan(context, rest || DEFAULT_PLAN, unsent.splice(0));
      if (last.failed) return [prose("text", `plan rejected: ${last.text}`)];
      if (verb === "plan") last = yield* call({ type: "write", path: "plan-done.txt", text: "done\n" });
    } else {
      const calls = (verb === "par" ? rest.split(" || ") : [step]).map(parseCall);
      if (!calls.every((each) => each !== undefined)) return [...unsent, prose("text", `echo: ${step}`)];
      last = yield* call(...unsent.splice(0), ...calls);
    }
  }
  return unsent.length > 0 ? unsent : [prose("text", `${last?.failed ? "error" : "done"}: ${last?.text}`)];
}

function parseCall(step: string): Call | undefined {
  const [verb, rest] = firstWord(step);
  const [subject, text] = firstWord(rest);
  switch (verb) {
    case "run":
    case "spawn":
      return { type: "run", command: rest, background: verb === "spawn" };
    case "read":
      return { type: "read", path: subject };
    case "write":
      return { type: "write", path: subject, text };
    case "edit": {
      const [before = "", after = ""] = text.split(" => ");
      return { type: "edit", path: subject, before, after };
    }
    case "ask":
      return { type: "ask", questions: [COLOUR] };
    case "todo":
      return { type: "addTodo", text: rest };
    case "begin":
    case "finish":
      return { type: "markTodo", id: subject, status: verb === "begin" ? "active" : "done" };
    case "subagent":
    case "foreground":
    case "background": {
      const background = verb === "subagent" ? undefined : verb === "background";
      return { type: "subagent", prompt: rest.replaceAll(" >> ", " ;; "), background };
    }
    case "enterplan":
      return { type: "enterPlan" };
    case "tool":
      return { type: "tool", name: subject, input: JSON.parse(text || "{}") };
    default:
      return undefined;
  }
}

/** Each piece carries its number and the time that it was sent, which shows order, loss and delay. */
function numberedStream(args: string): Part {
  const [count, pauseMs] = args.split(/\s+/).map(Number);
  function* pieces() {
    for (let index = 0; index < (count || 10); index++) {
      yield `[${index}@${(performance.timeOrigin + performance.now()).toFixed(1)}] `;
    }
  }
  return { type: "text", pieces: pieces(), pauseMs: pauseMs || 0 };
}

function firstWord(text: string): [word: string, rest: string] {
  const [word = ""] = text.trim().split(/\s/, 1);
  return [word, text.trim().slice(word.length).trimStart()];
}
