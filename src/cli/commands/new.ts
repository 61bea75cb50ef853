import type { Mode } from "../../protocol/mode.ts";
import { acceptAll } from "../accept-commands.ts";
import { attachFiles } from "../attach.ts";
import { withHost } from "../connection.ts";
import { printChat } from "../format/chat.ts";
import { shellWord } from "../format/text.ts";
import { warn } from "../output.ts";
import { readPrompt } from "../prompt.ts";
import { folderOnHost, suggest } from "../target.ts";

type Options = {
  agent?: string;
  cwd?: string;
  addDir?: string[];
  mode?: Mode;
  model?: string;
  effort?: string;
  like?: string;
  trust?: boolean;
  worktree?: boolean;
  attach?: string[];
};

export async function run(argument: string | undefined, options: Options): Promise<void> {
  const { agent, mode, model, effort, like, trust, worktree } = options;
  const prompt = argument === undefined ? undefined : await readPrompt(argument);
  const cwd = like && options.cwd === undefined ? undefined : folderOnHost(options.cwd);
  await withHost(async (client) => {
    const attachments = await attachFiles(client, options.attach);
    if (trust) {
      const path = cwd ?? (await client.call("chat/get", { chat: like ?? "" })).cwd;
      await acceptAll(client, await client.call("commands/get", { path }));
    }
    const chat = await client.call("chat/create", {
      prompt,
      attachments,
      cwd,
      extraFolders: options.addDir?.map(folderOnHost),
      agent,
      mode,
      model,
      effort,
      like,
      trust,
      worktree,
    });
    printChat(chat);
    const { config, trusted } = await client.call("folder/inspect", { path: chat.cwd, agent: chat.agent });
    if (trusted || !config.length) return;
    warn(`This folder is not trusted, so the chat runs without: ${config.join(", ")}`);
    warn(`To trust it: ${suggest("trust")} ${shellWord(chat.cwd)}`);
  });
}
