import { gistOf, toneOf } from "../../core/gist.ts";
import type { Chat } from "../../protocol/chat.ts";
import type { PushMessage } from "../../protocol/device.ts";
import type { Outcome, Request } from "../../protocol/request.ts";

/** Even spelled out as JSON escapes, both fit the 4 kB that a push service takes. */
const CHARS = { title: 80, body: 300 };

export function requestMessage(chat: Chat, request: Request): PushMessage {
  const others = chat.requests.length - 1;
  const more = others ? `${others + 1} requests. ` : "";
  return { ...message("request", chat, more + describe(request)), request: request.id.slice(0, 256) };
}

/** `lastWords` is the agent's reply. */
export function endMessage(chat: Chat, lastWords: string | undefined): PushMessage {
  if (chat.failure) return message("failed", chat, `Failed: ${chat.failure.message}`);
  const done = chat.autoCheck?.state === "passed" ? "Done, and the check passed" : "Done";
  const gist = gistOf(lastWords ?? "");
  const tone = toneOf(gist);
  if (tone !== "report") return message(tone, chat, `${tone === "question" ? "Asks" : "Stuck"}: ${gist}`);
  return message("done", chat, gist ? `${done}: ${gist}` : done);
}

export function settledMessage(chat: Pick<Chat, "id" | "title">, outcome: Outcome | undefined): PushMessage {
  if (outcome?.type !== "answered") return message("settled", chat, "No answer is needed any more");
  const verdict = { allow: "Allowed", deny: "Denied", choose: "Answered" }[outcome.answer.type];
  return message("settled", chat, `${verdict} by ${outcome.by.name}`);
}

function describe(request: Request): string {
  if (request.kind === "plan") return "A plan waits for your approval";
  if (request.kind === "question") return request.questions[0]?.question ?? request.title;
  return `Allow? ${request.command ?? request.title}`;
}

function message(kind: PushMessage["kind"], chat: Pick<Chat, "id" | "title">, body: string): PushMessage {
  return { kind, chat: chat.id, title: line(chat.title, CHARS.title), body: line(body, CHARS.body) };
}

function line(text: string, most: number): string {
  const start = text.slice(0, most * 4);
  const characters = [...start.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim()];
  const isCut = characters.length > most || start.length < text.length;
  return isCut ? `${characters.slice(0, most - 1).join("")}…` : characters.join("");
}
