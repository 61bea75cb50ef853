import { promptSummary } from "../../protocol/attachment.ts";
import { describeMoment } from "../../protocol/schedule.ts";
import { withHost } from "../connection.ts";
import { oneLine, shortId } from "../format/text.ts";
import { print } from "../output.ts";

export async function run(chat: string, { cancel, now }: { cancel?: string; now?: string }): Promise<void> {
  const { later = [] } = await withHost((client) => {
    if (cancel !== undefined) return client.call("later/cancel", { chat, id: cancel });
    return now === undefined ? client.call("chat/get", { chat }) : client.call("later/sendNow", { chat, id: now });
  });
  const lines = later.map((each) => {
    const when = `${describeMoment(each.at)}${each.repeats ? `, then ${each.repeats.cron}` : ""}`;
    return `${shortId(each.id)}  ${each.wakeUp ? "wake-up" : "message"}  ${when}  ${oneLine(promptSummary(each)).slice(0, 80)}`;
  });
  print(later, () => (lines.length ? lines : ["Nothing is due later."]));
}
