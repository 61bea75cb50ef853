import { UNSENT_WARNINGS } from "../../protocol/chat.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { describeMoment } from "../../protocol/schedule.ts";
import { attachFiles } from "../attach.ts";
import { withHost } from "../connection.ts";
import { shortId } from "../format/text.ts";
import { print, warn } from "../output.ts";
import { readPrompt } from "../prompt.ts";
import { suggest } from "../target.ts";

type Options = { steer?: boolean; id?: string; attach?: string[]; in?: number; at?: number };

export async function run(id: string, argument: string | undefined, options: Options): Promise<void> {
  if (argument === undefined && !options.attach) throw new Refusal("invalid", "Give a PROMPT, or a file to --attach.");
  const params = { chat: id, prompt: await readPrompt(argument ?? ""), steer: options.steer, key: options.id };
  const time = { at: options.at, afterSeconds: options.in };
  const { chat, promptId } = await withHost(async (client) =>
    client.call("chat/send", { ...params, ...time, attachments: await attachFiles(client, options.attach) }),
  );
  const place = chat.queue.findIndex((queued) => queued.id === promptId && !queued.steering) + 1;
  const later = chat.later?.find(({ id }) => id === promptId);
  if (later) {
    const cancel = `${suggest("later")} ${shortId(chat.id)} --cancel ${shortId(promptId)}`;
    return print({ ...chat, promptId }, () => [`It will be sent ${describeMoment(later.at)}. To cancel: ${cancel}`]);
  }
  if (chat.terminal?.unsent === "paste" && chat.terminal.leaving === "idle")
    warn(`The message waits for the terminal. ${UNSENT_WARNINGS.paste}`);
  print({ ...chat, promptId }, () => [
    `${place ? `Queued as number ${place}` : "Sent"}. To see the reply: ${suggest("wait")} ${shortId(chat.id)}`,
  ]);
}
