import type { Client } from "../../client/client.ts";
import { promptSummary } from "../../protocol/attachment.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { withHost } from "../connection.ts";
import { shortId } from "../format/text.ts";
import { print } from "../output.ts";
import { readPrompt } from "../prompt.ts";

type Options = { edit?: string; remove?: string; steer?: string; resume?: boolean };

export async function run(chat: string, argument: string | undefined, options: Options): Promise<void> {
  const { edit, remove, steer, resume } = options;
  if ((edit === undefined) !== (argument === undefined)) {
    throw new Refusal("invalid", "--edit and a new prompt go together: reins queue CHAT --edit ID PROMPT");
  }
  const prompt = await readPrompt(argument ?? "");
  function act(client: Client) {
    if (edit !== undefined) return client.call("queue/edit", { chat, id: edit, prompt });
    if (remove !== undefined) return client.call("queue/remove", { chat, id: remove });
    if (steer !== undefined) return client.call("queue/steer", { chat, id: steer });
    if (resume) return client.call("queue/resume", { chat });
    return client.call("chat/get", { chat });
  }
  const { queue } = await withHost(act);
  const lines = queue.map((queued) => {
    const start = promptSummary(queued).replace(/\s+/g, " ").slice(0, 80);
    return `${shortId(queued.id)}  ${queued.steering ? "steering" : queued.paused ? "paused  " : "queued  "}  ${start}`;
  });
  print(queue, () => (lines.length ? lines : ["Nothing is queued."]));
}
