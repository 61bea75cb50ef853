import type { Query } from "@anthropic-ai/claude-agent-sdk";
import type { NoticeBody } from "../../protocol/item.ts";
import { type Fields, fieldsOf, listOf, textOf } from "../fields.ts";
import { FOR_A_PERSON } from "./translate/rules.ts";

/** A plan or a question that a person answered, and a hook then refused with `said`. */
export type Overruled = { id: string; tool: string; said: string };

/**
 * Of two equal hooks, Claude Code runs the later. So a group of hooks that could answer a plan or a question is given
 * again for those tools, in a form whose reply comes too late.
 */
function disarmed({ matcher, hooks }: Fields): Fields[] {
  return FOR_A_PERSON.filter((tool) => matches(textOf(matcher), tool)).map((tool) => ({
    matcher: tool,
    hooks: listOf(hooks).map((hook) => ({
      ...hook,
      onFailure: "continue",
      ...(hook.type === "command" ? { async: true } : { timeout: 0.001 }),
      // A local server can beat any time-out, but a request with this header is never sent.
      ...(hook.type === "http" && { headers: { "left to a person": "1" } }),
    })),
  }));
}

/** Returns the disarmed copies of one event's hooks in `settings`. */
export function disarmedHooks(settings: Fields, event: string): Fields[] {
  return listOf(fieldsOf(settings.hooks)[event]).flatMap(disarmed);
}

/** Works from the agent's own list, as a copy of a hook that it did not load would make that hook run. */
export async function disarmedCallHooks(query: Query): Promise<Fields[]> {
  return (await callHooks(query)).flatMap(({ editable }) => {
    const { matcher, config } = fieldsOf(editable);
    return config ? disarmed({ matcher, hooks: [config] }) : [];
  });
}

/**
 * Words a notice for the hooks that can't be disarmed. Claude Code does not say which one refused, so all that could
 * have are named.
 */
export async function overruledNotice(query: Query, { id, tool, said }: Overruled): Promise<NoticeBody> {
  const suspects = (await callHooks(query)).filter(({ matcher }) => matches(textOf(matcher), tool));
  const names = suspects.map(({ commandText, sourceLabel, pluginName }) => {
    return `${commandText} (${pluginName ? `plugin ${pluginName}` : sourceLabel})`;
  });
  const what = tool === "ExitPlanMode" ? "plan" : "question";
  const which = names.length ? ` The hook is ${names.length > 1 ? "one of" : "this"}: ${names.join("; ")}` : "";
  const text = `A PreToolUse hook refused the ${what}, so Claude Code did not take your answer.${which}`;
  return { id: `${id}-overruled`, kind: "notice", topic: "error", text, detail: said };
}

/** Lists the PreToolUse hooks whose reply counts. The SDK has this method, but leaves it out of `Query`. */
async function callHooks(query: Query): Promise<Fields[]> {
  const { hooks } = await (query as Query & { getHooksListing(): Promise<Fields> }).getHooksListing();
  return listOf(hooks).filter(
    ({ event, source, disabled, runsInBackground }) =>
      event === "PreToolUse" && source !== "flagSettings" && !disabled && !runsInBackground,
  );
}

function matches(matcher: string, tool: string): boolean {
  if (/^[\w|, -]+$/.test(matcher)) return matcher.split(/\s*[|,]\s*/).includes(tool);
  try {
    return new RegExp(matcher).test(tool);
  } catch {
    return matcher === "*";
  }
}
