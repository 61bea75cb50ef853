import { processTable } from "../../../src/system/process-table.ts";
import { TestChat } from "../../support/chat.ts";
import { REINS } from "../../support/cli.ts";
import { Desk } from "../../support/desk.ts";
import { trustedFolder } from "../../support/outside.ts";
import { until } from "../../support/until.ts";
import type { World } from "../../support/world.ts";

export { trustedFolder };

export function desk(world: World, cwd: string, ...args: string[]) {
  return new Desk(process.execPath, [REINS, ...args], { env: world.env, cwd });
}

export function uiOf(terminal: Desk) {
  return processTable().find(({ parent }) => parent === terminal.pid);
}

/** The chat that a terminal drives in that folder. */
export async function drivenChat(world: World, cwd: string) {
  const find = async () =>
    (await world.client.call("chat/list", {})).find((chat) => chat.cwd === cwd && chat.driver === "terminal");
  return new TestChat(world, await until(find));
}

/** `reins claude ARGS`, ready for a prompt. */
export async function reinsClaude(world: World, args: string[] = [], settings: object = {}) {
  const cwd = await trustedFolder(world, settings);
  const terminal = desk(world, cwd, "claude", ...args);
  await terminal.ready();
  return { terminal, chat: await drivenChat(world, cwd) };
}

/** Leaves out subagents, whose words may reach the timeline after the reply that follows them. */
export async function said(chat: TestChat) {
  return (await chat.items("user", "assistant")).filter(({ parent }) => !parent).map(({ text }) => text);
}

/** Types a prompt, and waits until the chat has the turn's last words and is idle again. */
export async function typeTurn(terminal: Desk, chat: TestChat, prompt: string, reply = `echo: ${prompt}`) {
  await terminal.submit(prompt);
  await hears(chat, reply);
}

export async function hears(chat: TestChat, reply: string) {
  await until(
    () => said(chat),
    (texts) => texts.at(-1)?.startsWith(reply),
  );
  await chat.until(({ status }) => status === "idle");
}

export async function asked(chat: TestChat) {
  return (await chat.until(({ requests }) => requests.length)).requests[0];
}

export function returned(chat: TestChat) {
  return chat.until(({ driver }) => driver === "host");
}

/** Gives the mode that the chat goes on in. */
export async function takeOver(world: World, chat: TestChat) {
  return (await world.client.call("chat/takeOver", { chat: chat.id })).mode;
}
