import type { ServerResponse } from "node:http";
import { setTimeout as pause } from "node:timers/promises";
import { z } from "zod";
import { dropConnection, isProse, newId, sendError, sendEvent, sendJson } from "./anthropic.ts";
import type { Message } from "./claude-code.ts";
import { plainConversation } from "./plain-conversation.ts";
import { type Call, nextReply, type Prose, prose, type Script } from "./script.ts";

const texts = z
  .union([z.string().transform((text) => [{ text }]), z.array(z.object({ text: z.string().default("") }))])
  .nullish()
  .transform((blocks) => blocks?.map(({ text }) => text) ?? []);

const responsesRequest = z.object({
  input: z.array(
    z.object({ type: z.string().default(""), role: z.string().default(""), content: texts, output: texts }),
  ),
  text: z.object({ format: z.object({ schema: z.unknown() }).nullish() }).nullish(),
});

const APPROVED = "Implement the approved plan.";
const FAILED = /exited with code [1-9]|^Exit code: [1-9]|rejected|aborted|failed/im;

/** Answers one request of Codex's to the OpenAI Responses API. */
export async function answerResponses(body: unknown, response: ServerResponse, script: Script, aside: string) {
  const { input, text } = responsesRequest.parse(body);
  const messages: Message[] = [];
  for (const { type, role, content, output } of input) {
    const result = type.endsWith("call_output") ? output.join("\n") : content[0] === APPROVED ? APPROVED : undefined;
    if (result === undefined) messages.push({ role, texts: content, results: [] });
    else {
      if (!messages.at(-1)?.results.length) messages.push({ role: "user", texts: [], results: [] });
      messages.at(-1)?.results.push({ failed: FAILED.test(result), text: result });
    }
  }
  const sandbox = [...JSON.stringify(input).matchAll(/`sandbox_mode` is `([\w-]+)`/g)].at(-1)?.[1];
  const parts = text?.format?.schema
    ? [prose("text", JSON.stringify({ title: aside }))]
    : nextReply(script, plainConversation(messages));
  const failure = parts.find((part) => part.type === "fail");
  if (failure?.status === 429) return sendUsageLimit(response);
  if (failure) return sendError(response, failure.status, "Scripted failure");

  const id = newId("resp");
  response.writeHead(200, { "content-type": "text/event-stream" });
  sendEvent(response, "response.created", { response: { id } });
  for (const part of parts) {
    if (part.type === "break") throw new Error("Only a stream of the Anthropic API can be broken.");
    if (part.type === "drop") return dropConnection(response);
    if (part.type === "hang" || part.type === "fail") return;
    if (isProse(part)) await streamProse(response, part);
    else if (part.type === "proposePlan") {
      await streamProse(response, prose("text", `<proposed_plan>\n${part.plan}\n</proposed_plan>`));
    } else {
      const item = { id: newId("fc"), call_id: newId("call"), ...codexTool(part, sandbox === "read-only") };
      sendEvent(response, "response.output_item.done", { item });
    }
  }
  const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
  sendEvent(response, "response.completed", { response: { id, usage } });
  response.end();
}

/** This is how a ChatGPT plan refuses once its five-hour window is used up. */
function sendUsageLimit(response: ServerResponse) {
  const resetsAt = Math.round(Date.now() / 1000) + 3600;
  response.setHeader("x-codex-primary-used-percent", 100);
  response.setHeader("x-codex-primary-window-minutes", 300);
  response.setHeader("x-codex-primary-reset-at", resetsAt);
  sendJson(response, 429, { error: { type: "usage_limit_reached", resets_at: resetsAt } });
}

async function streamProse(response: ServerResponse, { type, pieces, pauseMs }: Prose) {
  const id = newId("msg");
  const itemOf = (text: string) =>
    type === "text"
      ? { id, type: "message", role: "assistant", content: text ? [{ type: "output_text", text }] : [] }
      : { id, type: "reasoning", summary: text ? [{ type: "summary_text", text }] : [] };
  const event = type === "text" ? "response.output_text.delta" : "response.reasoning_summary_text.delta";
  let whole = "";
  sendEvent(response, "response.output_item.added", { item: itemOf("") });
  for (const delta of pieces) {
    if (response.destroyed) return;
    whole += delta;
    sendEvent(response, event, { item_id: id, content_index: 0, summary_index: 0, delta });
    if (pauseMs > 0) await pause(pauseMs);
  }
  sendEvent(response, "response.output_item.done", { item: itemOf(whole) });
}

/** In a read-only sandbox, a command asks to leave the sandbox, as a real model does when it means to write. */
function codexTool(call: Call, isReadOnly: boolean) {
  const tool = (name: string, input: unknown) => ({ type: "function_call", name, arguments: JSON.stringify(input) });
  const patch = (...lines: string[]) => ({
    type: "custom_tool_call",
    name: "apply_patch",
    input: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n"),
  });
  const marked = (mark: string, text: string) => text.replace(/\n$/, "").replace(/^/gm, mark);
  switch (call.type) {
    case "run": {
      const escalation = isReadOnly && { sandbox_permissions: "require_escalated", justification: "Scripted command" };
      const waitMs = call.background ? 250 : 30_000;
      return tool("exec_command", { cmd: call.command, login: false, yield_time_ms: waitMs, ...escalation });
    }
    case "read":
      return tool("exec_command", { cmd: `cat ${call.path}`, login: false });
    case "write":
      return patch(`*** Add File: ${call.path}`, marked("+", call.text));
    case "edit":
      return patch(`*** Update File: ${call.path}`, "@@", marked("-", call.before), marked("+", call.after));
    case "ask": {
      const questions = call.questions.map(({ options, ...question }, index) => ({
        ...question,
        id: `q${index}`,
        options: Object.entries(options).map(([label, description]) => ({ label, description })),
      }));
      return tool("request_user_input", { questions });
    }
    case "subagent":
      return { ...tool("spawn_agent", { message: call.prompt }), namespace: "multi_agent_v1" };
    case "tool": {
      const [, namespace, name = call.name] = /^(mcp__.+?)__(.+)/.exec(call.name) ?? [];
      return { ...tool(name, call.input), namespace };
    }
    default:
      throw new Error(`Codex has no tool for "${call.type}".`);
  }
}
