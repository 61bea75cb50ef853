import type { Client } from "../../client/client.ts";
import type { Chat } from "../../protocol/chat.ts";
import type { Params } from "../../protocol/methods.ts";
import type { Mode } from "../../protocol/mode.ts";
import { unacceptedTexts } from "../accept-commands.ts";
import { attachFiles } from "../attach.ts";
import { withHost } from "../connection.ts";
import { printChat } from "../format/chat.ts";
import { shellWord } from "../format/text.ts";
import { warn } from "../output.ts";
import { readPrompt } from "../prompt.ts";
import { folderOnHost, suggest } from "../target.ts";

export type NewChatOptions = {
  agent?: string;
  cwd?: string;
  addDir?: string[];
  mode?: Mode;
  model?: string;
  effort?: string;
  account?: string;
  like?: string;
  trust?: boolean;
  title?: string;
  worktree?: boolean;
  base?: string;
  branch?: string;
  pr?: number;
  attach?: string[];
  check?: string | true;
  rounds?: number;
  maxCost?: number;
  maxTime?: number;
};

/** Returns the parameters of `chat/create` that the flags stand for. */
export async function newChatParams(client: Client, prompt: string | undefined, options: NewChatOptions) {
  const { agent, mode, model, effort, like, trust, title, worktree, base, branch, pr } = options;
  const { rounds, maxCost: usd, maxTime: seconds } = options;
  const command = options.check === true ? undefined : options.check;
  if (command && prompt === undefined) warn("The chat has no prompt: the words after --check are the check's command.");
  const cwd = like && options.cwd === undefined ? undefined : folderOnHost(options.cwd);
  const attachments = await attachFiles(client, options.attach);
  const path = trust && (cwd ?? (await client.call("chat/get", { chat: like ?? "" })).cwd);
  const accept = path ? unacceptedTexts(await client.call("commands/get", { path })) : undefined;
  return {
    prompt,
    attachments,
    cwd,
    extraFolders: options.addDir?.map(folderOnHost),
    agent,
    mode,
    model,
    effort,
    account: options.account,
    like,
    trust,
    accept,
    title,
    worktree,
    base,
    branch,
    pr,
    check: options.check === undefined ? undefined : { command, rounds },
    budget: { usd, seconds },
  } satisfies Params<"chat/create">;
}

export function warnOfAccepted(accept: Record<string, string> = {}): void {
  for (const [name, text] of Object.entries(accept)) warn(`Accepted the project's ${name} command: ${text}`);
}

export async function run(argument: string | undefined, options: NewChatOptions & { wait?: boolean }): Promise<void> {
  const { wait, worktree } = options;
  const prompt = argument === undefined ? undefined : await readPrompt(argument);
  const id = await withHost(async (client) => {
    const params = await newChatParams(client, prompt, options);
    const chat = await client.call("chat/create", params);
    warnOfAccepted(params.accept);
    if (!wait) printChat(chat);
    await warnAboutStart(client, chat, worktree);
    return chat.id;
  });
  if (wait) await (await import("./wait.ts")).run([id], {});
}

export async function warnAboutStart(client: Client, chat: Chat, inWorktree?: boolean): Promise<void> {
  await Promise.all([
    warnIfUntrusted(client, chat),
    inWorktree && warnAboutBase(client, chat),
    inWorktree && mentionOffer(client, chat),
  ]);
}

async function mentionOffer(client: Client, { cwd }: Chat): Promise<void> {
  const { offer, project } = await client.call("commands/get", { path: cwd });
  if (offer)
    warn(
      `This project has no set-up for its worktrees. Reins can suggest one: ${suggest("commands")} ${shellWord(project)}`,
    );
}

export async function warnIfUntrusted(client: Client, { cwd, agent }: Pick<Chat, "cwd" | "agent">): Promise<void> {
  const { config, trusted } = await client.call("folder/inspect", { path: cwd, agent });
  if (trusted || !config.length) return;
  warn(`This folder is not trusted, so the chat runs without: ${config.join(", ")}`);
  warn(`To trust it: ${suggest("trust")} ${shellWord(cwd)}`);
}

async function warnAboutBase(client: Client, { id }: Chat): Promise<void> {
  const { items } = await client.call("chat/page", { chat: id });
  for (const item of items) if (item.kind === "notice" && item.topic === "base") warn(item.text);
}
