import type { ServerResponse } from "node:http";
import { setTimeout as pause } from "node:timers/promises";
import { z } from "zod";
import { dropConnection, isProse, sendJson } from "./anthropic.ts";
import { plainConversation } from "./plain-conversation.ts";
import { type Call, nextReply, type Script } from "./script.ts";

const part = z.object({
  text: z.string().optional(),
  functionResponse: z.object({ response: z.object({ output: z.string(), error: z.string() }).partial() }).optional(),
});

const generateRequest = z.object({ contents: z.array(z.object({ role: z.string(), parts: z.array(part) })) });

/** In Plan, Gemini CLI puts a file of any name in its own folder for plans. */
const PLAN_FILE = "plan.md";
/** Gemini CLI passes on only the words of a 429, and these are Google's. */
const EXHAUSTED = "Resource exhausted. Please try again later.";
const USAGE = { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 };

/** Answers one streaming request of Gemini CLI's to the Gemini API. */
export async function answerGeneration(body: unknown, response: ServerResponse, script: Script) {
  const messages = generateRequest.parse(body).contents.map(({ role, parts }) => ({
    role,
    texts: parts.flatMap(({ text }) => text ?? []),
    results: parts.flatMap(({ functionResponse: { response: result } = {} }) =>
      result ? { failed: result.error !== undefined, text: result.error ?? result.output ?? "" } : [],
    ),
  }));
  const parts = nextReply(script, plainConversation(messages, PLAN_FILE));
  const failure = parts.find((each) => each.type === "fail");
  if (failure) {
    const message = failure.status === 429 ? EXHAUSTED : "Scripted failure";
    return sendJson(response, failure.status, { error: { code: failure.status, message } });
  }

  const send = (sent: object[], isLast = false) => response.write(`data: ${JSON.stringify(chunk(sent, isLast))}\n\n`);
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const each of parts) {
    if (each.type === "break") throw new Error("Only a stream of the Anthropic API can be broken.");
    if (each.type === "drop") return dropConnection(response);
    if (each.type === "hang" || each.type === "fail") return;
    if (!isProse(each)) {
      send([{ functionCall: geminiTool(each) }]);
      continue;
    }
    for (const text of each.pieces) {
      if (response.destroyed) return;
      send([{ text, thought: each.type === "thinking" || undefined }]);
      if (each.pauseMs > 0) await pause(each.pauseMs);
    }
  }
  send([{ text: "" }], true);
  response.end();
}

/** Answers Gemini CLI's side requests, such as who speaks next, which it sends without streaming. */
export function answerGeminiAside(_body: unknown, response: ServerResponse) {
  sendJson(response, 200, chunk([{ text: JSON.stringify({ reasoning: "Scripted", next_speaker: "user" }) }], true));
}

function chunk(parts: object[], isLast: boolean) {
  const candidate = { index: 0, content: { role: "model", parts }, finishReason: isLast ? "STOP" : undefined };
  return { candidates: [candidate], usageMetadata: isLast ? USAGE : undefined };
}

function geminiTool(call: Call): { name: string; args: unknown } {
  switch (call.type) {
    case "run":
      return { name: "run_shell_command", args: { command: call.command, is_background: call.background } };
    case "read":
      return { name: "read_file", args: { file_path: call.path } };
    case "write":
      return { name: "write_file", args: { file_path: call.path, content: call.text } };
    case "edit":
      return {
        name: "replace",
        args: { file_path: call.path, old_string: call.before, new_string: call.after, instruction: "Scripted edit" },
      };
    case "enterPlan":
      return { name: "enter_plan_mode", args: {} };
    case "proposePlan":
      return { name: "exit_plan_mode", args: { plan_filename: PLAN_FILE } };
    case "tool":
      return { name: call.name, args: call.input };
    default:
      throw new Error(`Gemini CLI has no tool for "${call.type}".`);
  }
}
