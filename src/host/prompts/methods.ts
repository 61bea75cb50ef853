import type { QueueChange } from "../../core/chat/queue.ts";
import { mayRunCommand, requireMaySend } from "../../core/roles.ts";
import type { SlashCommand } from "../../protocol/host.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { FileIndex } from "../../workspace/file-index.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import type { Caller } from "../rpc/caller.ts";
import type { Handlers, Services } from "../rpc/handler.ts";

/** What helps to write a message: attachments, suggestions and the queue. */
export function composingHandlers({ journal, chats, agents, folders, attachments }: Services) {
  const recentIndex = rememberFor<FileIndex>(10_000);
  const recentCommands = rememberFor<SlashCommand[]>(60_000);

  function findQueued({ state }: LiveChat, prefix: string): string {
    const [found, another] = state.queue.filter(({ id }) => id.startsWith(prefix));
    if (another) throw new Refusal("invalid", `More than one queued prompt starts with "${prefix}".`);
    if (!found) throw new Refusal("not-found", "That prompt is not in the queue. It may have been sent already.");
    return found.id;
  }

  function changeQueue(params: { chat: string; id: string }, caller: Caller, change: QueueChange) {
    const chat = caller.drive(chats.get(params.chat));
    void chat.dispatch({ type: "changeQueue", id: findQueued(chat, params.id), change });
    return chat.public;
  }

  return {
    "attachment/write": ({ data, ...chunk }) => attachments.write({ ...chunk, bytes: Buffer.from(data, "base64") }),
    "attachment/read": ({ id, offset }) => ({ data: attachments.read(id, offset).toString("base64") }),
    "attachment/discard": ({ id }) => attachments.discard([id]).then(() => null),

    "folder/files": async ({ path, query }) => {
      const folder = await folders.resolve(path);
      const { indexFiles, matchFiles } = await import("../../workspace/file-index.ts");
      return matchFiles(await recentIndex(folder, () => indexFiles(folder)), query);
    },
    "agent/commands": async ({ agent, path }, caller) => {
      const folder = path === undefined ? undefined : await folders.inspect(path, agent);
      const cwd = folder?.trusted ? folder.path : undefined;
      const commands = await recentCommands(`${agent} ${cwd}`, () => agents.get(agent).commands(cwd));
      return commands.filter(({ name }) => mayRunCommand(caller.actor, name));
    },

    "queue/read": (params) => {
      const chat = chats.get(params.chat);
      return { text: journal.promptText(chat.state.id, findQueued(chat, params.id)) };
    },
    "queue/edit": (params, caller) => {
      requireMaySend(caller.actor, params.prompt);
      return changeQueue(params, caller, { type: "edit", text: params.prompt });
    },
    "queue/remove": (params, caller) => changeQueue(params, caller, { type: "remove" }),
    "queue/steer": (params, caller) => changeQueue(params, caller, { type: "steer" }),
  } satisfies Partial<Handlers>;
}

/** Shares one answer among the keystrokes that ask for it. */
function rememberFor<Value>(ms: number) {
  const known = new Map<string, Promise<Value>>();
  return (key: string, load: () => Promise<Value>): Promise<Value> => {
    const earlier = known.get(key);
    if (earlier) return earlier;
    const loading = load();
    const forget = () => known.delete(key);
    loading.then(() => setTimeout(forget, ms).unref(), forget);
    known.set(key, loading);
    return loading;
  };
}
