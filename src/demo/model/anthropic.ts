import { randomBytes } from "node:crypto";
import type { ServerResponse } from "node:http";
import { setTimeout as pause } from "node:timers/promises";
import { z } from "zod";
import { type Message, readConversation, toolFor } from "./claude-code.ts";
import { withLiveHabits } from "./habits.ts";
import { nextReply, type Part, type Prose, prose, type Script } from "./script.ts";

const text = z
  .union([z.string(), z.array(z.object({ text: z.string().default("") }))])
  .default("")
  .transform((value) => (typeof value === "string" ? value : value.map((block) => block.text).join("\n")));

const block = z.object({ type: z.string(), text, content: text, is_error: z.boolean().default(false) });

const message = z
  .object({ role: z.string(), content: z.union([z.string(), z.array(block)]) })
  .transform(({ role, content }): Message => {
    if (typeof content === "string") return { role, texts: [content], results: [] };
    const ofType = (type: string) => content.filter((each) => each.type === type);
    return {
      role,
      texts: ofType("text").map((each) => each.text),
      results: ofType("tool_result").map((each) => ({ failed: each.is_error, text: each.content })),
    };
  });

const messagesRequest = z.object({
  model: z.string(),
  stream: z.boolean().default(false),
  system: text,
  thinking: z.object({ display: z.string().optional() }).optional(),
  messages: z.array(message),
  tools: z.array(z.unknown()).default([]),
});

type ToolUse = { type: "tool_use"; id: string; name: string; input: unknown };

const USAGE = { input_tokens: 100, output_tokens: 10, cache_creation_input_tokens: 0, cache_read_input_tokens: 0 };

const ERROR_TYPES: Record<number, string> = {
  401: "authentication_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

/** A dialect says how one agent words a conversation, and what it calls its tools. */
export type Dialect = {
  /** The agent tries this often again after a dropped connection, with long pauses that no setting shortens. */
  slowRetries?: number;
  readConversation: typeof readConversation;
  toolFor: typeof toolFor;
};

/** OpenCode passes on only the words of an error, so these are the API's own. */
const REFUSALS: Record<number, string> = {
  401: "invalid x-api-key",
  429: "This request would exceed the rate limit for your organization.",
};

const CLAUDE_CODE: Dialect = { readConversation, toolFor };

/** Answers one request to the Anthropic Messages API. A request without tools, such as for a title, gets `aside`. */
export async function answerMessages(
  body: unknown,
  response: ServerResponse,
  script: Script,
  aside: string,
  dialect = CLAUDE_CODE,
) {
  const request = messagesRequest.parse(body);
  const system = { role: "system", texts: [request.system], results: [] };
  const conversation = dialect.readConversation([system, ...request.messages]);
  const scripted = request.tools.length > 0 ? nextReply(script, conversation) : [prose("text", aside)];
  const wantsProgressNotes = request.thinking?.display === "updates";
  const parts = withLiveHabits(scripted, {
    cwd: conversation.cwd,
    wantsProgressNotes,
    slowRetries: dialect.slowRetries,
  });

  const blocks: (Prose | ToolUse)[] = [];
  for (const part of parts) {
    if (part.type === "fail") return sendError(response, part.status, REFUSALS[part.status] ?? "Scripted failure");
    if (part.type === "break" || part.type === "drop") break;
    if (isProse(part)) blocks.push(part);
    else if (part.type !== "hang") {
      blocks.push({ type: "tool_use", id: newId("toolu"), ...dialect.toolFor(part, conversation.cwd) });
    }
  }
  const hangs = parts.some((part) => part.type === "hang");
  const drops = parts.some((part) => part.type === "drop");
  const head = { id: newId("msg"), type: "message", role: "assistant", model: request.model, usage: USAGE };
  const stop = {
    stop_reason: blocks.some((each) => each.type === "tool_use") ? "tool_use" : "end_turn",
    stop_sequence: null,
  };

  if (!request.stream) {
    const content = blocks.map((each) => (each.type === "tool_use" ? each : proseBlock(each.type, each.pieces)));
    if (drops) dropConnection(response);
    else if (!hangs) sendJson(response, 200, { ...head, ...stop, content });
    return;
  }
  response.writeHead(200, { "content-type": "text/event-stream", "request-id": newId("req") });
  sendEvent(response, "message_start", { message: { ...head, content: [], stop_reason: null, stop_sequence: null } });
  for (const [index, each] of blocks.entries()) await streamBlock(response, index, each);
  const broken = parts.find((part) => part.type === "break");
  if (broken) return breakOff(response, blocks.length, broken.text);
  if (drops) return dropConnection(response);
  if (hangs) return;
  sendEvent(response, "message_delta", { delta: stop, usage: { output_tokens: USAGE.output_tokens } });
  sendEvent(response, "message_stop", {});
  response.end();
}

/** What has been written still arrives. */
export function dropConnection(response: ServerResponse): void {
  response.socket?.end();
}

function breakOff(response: ServerResponse, index: number, text: string) {
  sendEvent(response, "content_block_start", { index, content_block: proseBlock("text", []) });
  sendEvent(response, "content_block_delta", { index, delta: { type: "text_delta", text } });
  sendEvent(response, "error", { error: { type: "overloaded_error", message: "Scripted break" } });
  response.end();
}

async function streamBlock(response: ServerResponse, index: number, block: Prose | ToolUse) {
  const sendDelta = (delta: object) => sendEvent(response, "content_block_delta", { index, delta });
  const empty = block.type === "tool_use" ? { ...block, input: {} } : proseBlock(block.type, []);
  sendEvent(response, "content_block_start", { index, content_block: empty });
  if (block.type === "tool_use") {
    sendDelta({ type: "input_json_delta", partial_json: JSON.stringify(block.input) });
  } else {
    for (const piece of block.pieces) {
      if (response.destroyed) return;
      sendDelta({ type: `${block.type}_delta`, [block.type]: piece });
      if (block.pauseMs > 0) await pause(block.pauseMs);
    }
    if (block.type === "thinking") sendDelta({ type: "signature_delta", signature: "scripted" });
  }
  sendEvent(response, "content_block_stop", { index });
}

export function isProse(part: Part): part is Prose {
  return part.type === "text" || part.type === "thinking";
}

function proseBlock(type: Prose["type"], pieces: Iterable<string>) {
  return { type, [type]: [...pieces].join(""), signature: type === "thinking" ? "scripted" : undefined };
}

export function newId(prefix: string): string {
  return `${prefix}_${randomBytes(12).toString("hex")}`;
}

export function sendEvent(response: ServerResponse, type: string, data: object) {
  response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
}

export function sendJson(response: ServerResponse, status: number, value: unknown) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
}

export function sendError(response: ServerResponse, status: number, message: string) {
  const type = ERROR_TYPES[status] ?? (status >= 500 ? "api_error" : "invalid_request_error");
  sendJson(response, status, { type: "error", error: { type, message } });
}
