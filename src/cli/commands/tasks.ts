import { stripVTControlCharacters } from "node:util";
import type { Client } from "../../client/client.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { withHost } from "../connection.ts";
import { oneLine, splitLines } from "../format/text.ts";
import { print } from "../output.ts";

type Options = { output?: string; background?: string; stop?: string };

/** `id` is that of the row in the timeline, if the work has one. Only background work has a `task`. */
type Work = { id: string; kind: string; title: string; background: boolean; task?: string };

export async function run(chat: string, { output, background, stop }: Options): Promise<void> {
  await withHost(async (client) => {
    const all = await runningWork(client, chat);
    const named = output ?? background ?? stop;
    if (named === undefined) return print(all, () => (all.length ? all.map(describe) : ["Nothing is running."]));
    const work = find(all, named);
    const target = { chat, item: work.id };
    if (output !== undefined) {
      if (work.kind === "subagent") throw new Refusal("invalid", "That is a subagent. `reins show` has its steps.");
      const tail = (await client.call("task/output", target)).output ?? { text: "", truncated: false };
      return print(tail, () => (tail.text ? splitLines(stripVTControlCharacters(tail.text)) : ["No output yet."]));
    }
    if (background !== undefined) {
      await client.call("task/background", target);
      return print({ ...work, background: true }, () => ["It now runs in the background."]);
    }
    if (!work.task) throw new Refusal("conflict", "That command is part of the turn. `reins interrupt` stops both.");
    await client.call("task/stop", { chat, task: work.task });
    return print(work, () => ["Stopped."]);
  });
}

async function runningWork(client: Client, chat: string): Promise<Work[]> {
  const [{ tasks }, { items }] = await Promise.all([
    client.call("chat/get", { chat }),
    client.call("chat/page", { chat }),
  ]);
  const inBackground = tasks.map(({ id, itemId = id, kind, title }) => ({
    id: itemId,
    kind,
    title,
    background: true,
    task: id,
  }));
  const inTurn = items.flatMap((item) =>
    item.kind === "tool" && item.status === "running" && item.command && !inBackground.some(({ id }) => id === item.id)
      ? { id: item.id, kind: "command", title: item.command, background: false }
      : [],
  );
  return [...inBackground, ...inTurn];
}

function find(all: Work[], start: string): Work {
  const [work, another] = all.filter(({ id }) => start && id.startsWith(start));
  if (another) throw new Refusal("invalid", `Several ids start with "${start}". Give more of one.`);
  if (!work) throw new Refusal("not-found", `Nothing that is running has the id "${start}". It may have ended.`);
  return work;
}

function describe({ id, kind, title, background }: Work): string {
  return [id, `${background ? "background" : "foreground"} ${kind}`, title].map(oneLine).join("  ");
}
