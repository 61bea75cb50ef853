import type { Logger } from "pino";
import { Refusal } from "../../protocol/refusal.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import type { PushSender } from "../push/push-sender.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import type { Schedules } from "./schedules.ts";

export function scheduleMethods(services: Services, push: PushSender, log: Logger) {
  let loading: Promise<Schedules> | undefined;
  const load = () => (loading ??= import("./schedules.ts").then(({ Schedules }) => new Schedules(services, push)));
  services.chats.clock.onScheduleDue = (id) =>
    void load()
      .then((schedules) => schedules.runDue(id))
      .catch((err) => log.error({ err }, "A schedule's run could not be recorded"));

  return {
    "later/cancel": ({ chat, id }) => changeLater(chat, id, "cancelLater"),
    "later/sendNow": ({ chat, id }) => changeLater(chat, id, "sendLaterNow"),
    // Home asks for the list, and most hosts have no schedule.
    "schedule/list": async () => (services.journal.schedules.all().length ? (await load()).list() : []),
    "schedule/times": async ({ cron, timeZone }) => (await load()).times(cron, timeZone),
    "schedule/add": async (params, caller) => (await load()).add(params, caller),
    "schedule/pause": async ({ schedule, paused }, { actor }) => (await load()).pause(schedule, paused, actor),
    "schedule/run": async ({ schedule, key }, { actor }) => (await load()).runNow(schedule, key, actor),
    "schedule/remove": async ({ schedule }) => (await load()).remove(schedule),
  } satisfies Partial<Handlers>;
}

async function changeLater(chat: LiveChat, prefix: string, type: "cancelLater" | "sendLaterNow") {
  const [found, another] = chat.state.later?.filter(({ id }) => id.startsWith(prefix)) ?? [];
  if (another) throw new Refusal("invalid", `More than one later message starts with "${prefix}".`);
  if (!found) throw new Refusal("not-found", "The chat has no such later message. It may have been sent already.");
  void chat.dispatch({ type, id: found.id });
  await chat.tick();
  return chat.public;
}
