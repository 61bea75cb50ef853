import type { Services } from "../rpc/handler.ts";

/** Trusts a folder, and tells the chats that were running without its configuration. */
export async function trustFolder({ chats, folders }: Services, path: string): Promise<void> {
  const isTrusted = async ({ cwd, agent }: { cwd: string; agent: string }) =>
    (await folders.inspect(cwd, agent).catch(() => undefined))?.trusted;
  // A running agent may have started before its folder had any configuration to skip.
  const waiting = [];
  for (const chat of chats.list()) {
    if (chat.skippedConfig.length || (chat.agentPid && !(await isTrusted(chat)))) waiting.push(chat);
  }
  await folders.trust(path);
  for (const chat of waiting) {
    if (await isTrusted(chat)) void chats.find(chat.id)?.dispatch({ type: "folderTrusted" });
  }
}
