import { z } from "zod";
import type { Chat } from "./chat.ts";
import { chat, key, method, name } from "./method.ts";
import type { Schedule } from "./schedule.ts";

/** This is an id, or the start of one. */
const schedule = name;

/** Without `timeZone`, the times are those of the host's zone. */
const times = { cron: z.string().trim().max(256), timeZone: name.optional() };

/** `newChat` holds the parameters of `chat/create`, which are also those of a schedule's chats. */
export function scheduleMethods<NewChat extends z.ZodType>(newChat: NewChat) {
  return {
    /** Cancels a later message or a wake-up. `id` may be a unique prefix. */
    "later/cancel": method<Chat>("drive")({ chat, id: name }),
    "later/sendNow": method<Chat>("drive")({ chat, id: name }),

    /** The oldest comes first. */
    "schedule/list": method<Schedule[]>("read")({}),
    /** Returns the next few times of an expression. */
    "schedule/times": method<number[]>("read")(times),
    /** The folder, the agent and the mode are settled now, and hold for every run. */
    "schedule/add": method<Schedule>("person")({ key, ...times, newChat }),
    "schedule/pause": method<Schedule>("person")({ schedule, paused: z.boolean() }),
    /** Starts a chat now, even while the schedule is paused or its last chat works. */
    "schedule/run": method<Schedule>("person")({ key, schedule }),
    /** Its chats stay. */
    "schedule/remove": method<Schedule>("person")({ schedule }),
  };
}
