import { readFile } from "node:fs/promises";
import type { SDKUserMessage } from "@anthropic-ai/claude-agent-sdk";
import type { Prompt } from "../agent.ts";

type PromptContent = SDKUserMessage["message"]["content"];

/** A message is one line of JSON. Images past this go by their paths, and the agent's Read tool shows them. */
const INLINE_BYTES = 21_000_000;

export async function userMessage(prompt: Prompt): Promise<SDKUserMessage> {
  return {
    type: "user",
    uuid: prompt.id as NonNullable<SDKUserMessage["uuid"]>,
    message: { role: "user", content: await promptContent(prompt) },
    parent_tool_use_id: null,
    // Claude Code acts on some keywords only if a person wrote them.
    ...(prompt.byPerson && { origin: { kind: "human" } }),
  };
}

/** Claude Code itself scales an image down to what the API takes. */
async function promptContent({ text, context, note, attachments = [] }: Prompt): Promise<PromptContent> {
  const blocks: Exclude<PromptContent, string>[number][] = context ? [{ type: "text", text: context }] : [];
  if (note) blocks.push({ type: "text", text: `<system-reminder>${note}</system-reminder>` });
  if (!attachments.length) return blocks.length ? [...blocks, { type: "text", text }] : text;
  const lines = ["<attached-files>", "The user attached these files. Read those that are not shown."];
  let room = INLINE_BYTES;
  for (const { path, image, size } of attachments) {
    const data = image && size <= room ? await readFile(path, "base64").catch(() => undefined) : undefined;
    lines.push(data ? `${path} (shown)` : path);
    if (!image || !data) continue;
    blocks.push({ type: "image", source: { type: "base64", media_type: image, data } });
    room -= size;
  }
  blocks.push({ type: "text", text: [...lines, "</attached-files>"].join("\n") });
  // The text goes last, since only that block is searched for a slash command and for mentions.
  return text.trim() ? [...blocks, { type: "text", text }] : blocks;
}
