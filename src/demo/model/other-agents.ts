import { answerMessages, type Dialect, sendJson } from "./anthropic.ts";
import { answerGeminiAside, answerGeneration } from "./gemini.ts";
import { answerResponses } from "./openai.ts";
import { plainConversation } from "./plain-conversation.ts";
import type { Route } from "./server.ts";

/** OpenCode speaks the Anthropic API, with tools of its own. */
const OPENCODE: Dialect = {
  slowRetries: 5,
  readConversation: (messages) => ({ ...plainConversation(messages), cwd: "" }),
  toolFor(call) {
    switch (call.type) {
      case "run":
        return { name: "bash", input: { command: call.command } };
      case "read":
        return { name: "read", input: { filePath: call.path } };
      case "write":
        return { name: "write", input: { filePath: call.path, content: call.text } };
      case "edit":
        return { name: "edit", input: { filePath: call.path, oldString: call.before, newString: call.after } };
      case "addTodo":
        return { name: "todowrite", input: { todos: [{ content: call.text, status: "pending", priority: "low" }] } };
      case "subagent":
        return { name: "task", input: { description: "Scripted", prompt: call.prompt, subagent_type: "general" } };
      case "tool":
        return { name: call.name, input: call.input };
      default:
        throw new Error(`OpenCode has no tool for "${call.type}".`);
    }
  },
};

/** These routes serve Codex, Gemini CLI and OpenCode. Only tests use them, so the demo's bundle leaves them out. */
export const OTHER_AGENTS: Route[] = [
  { path: /^\/v1\/responses$/, answer: answerResponses },
  { path: /:streamGenerateContent$/, answer: answerGeneration },
  { path: /:generateContent$/, answer: answerGeminiAside },
  { path: /:countTokens$/, answer: (_body, response) => sendJson(response, 200, { totalTokens: 100 }) },
  {
    path: /^\/opencode\/messages$/,
    // OpenCode has no setting for its pause before a retry, and goes by this header.
    answer: (body, response, ...rest) =>
      answerMessages(body, response.setHeader("retry-after-ms", "1"), ...rest, OPENCODE),
  },
];
