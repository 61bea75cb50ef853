import { MODE_LABELS } from "../../protocol/mode.ts";
import { describeMoment, describeRun, localTimeZone, type Schedule } from "../../protocol/schedule.ts";
import { withHost } from "../connection.ts";
import { oneLine, shortId } from "../format/text.ts";
import { type Lines, print, styled } from "../output.ts";
import { readPrompt } from "../prompt.ts";
import { suggest } from "../target.ts";
import { type NewChatOptions, newChatParams, warnIfUntrusted, warnOfAccepted } from "./new.ts";

const LISTED_RUNS = 3;

export async function add(cron: string, argument: string, options: NewChatOptions): Promise<void> {
  const prompt = await readPrompt(argument);
  await withHost(async (client) => {
    const newChat = await newChatParams(client, prompt, options);
    const schedule = await client.call("schedule/add", { cron, timeZone: localTimeZone(), newChat });
    warnOfAccepted(newChat.accept);
    printSchedule(schedule);
    await warnIfUntrusted(client, schedule);
  });
}

export async function list(): Promise<void> {
  const schedules = await withHost((client) => client.call("schedule/list", {}));
  const none = `There are no schedules. To add one: ${suggest("schedule add")} "0 9 * * 1-5" PROMPT`;
  print(schedules, () => (schedules.length ? schedules.flatMap(scheduleLines) : [none]));
}

export async function pause(schedule: string): Promise<void> {
  printSchedule(await withHost((client) => client.call("schedule/pause", { schedule, paused: true })));
}

export async function resume(schedule: string): Promise<void> {
  printSchedule(await withHost((client) => client.call("schedule/pause", { schedule, paused: false })));
}

export async function run(schedule: string): Promise<void> {
  const ran = await withHost((client) => client.call("schedule/run", { schedule }));
  print(ran, () => [`Started. To see the reply: ${suggest("wait")} ${shortId(ran.lastChat ?? "")}`]);
}

export async function remove(schedule: string): Promise<void> {
  const removed = await withHost((client) => client.call("schedule/remove", { schedule }));
  print(removed, () => [`Removed schedule ${shortId(removed.id)}. Its chats stay.`]);
}

function printSchedule(schedule: Schedule): void {
  print(schedule, () => scheduleLines(schedule));
}

function scheduleLines(schedule: Schedule): Lines {
  const { id, cron, timeZone, title, prompt, mode, agent, worktree, cwd, paused, upcoming, runs } = schedule;
  const facts = [`${cron} (${timeZone})`, MODE_LABELS[mode], agent, worktree && "in a new worktree", cwd];
  return [
    [styled("bold", shortId(id)), `  ${oneLine(title ?? prompt).slice(0, 100)}`],
    styled("dim", oneLine(`${facts.filter(Boolean).join(" · ")}`)),
    paused ? styled("yellow", "Paused") : `Next: ${upcoming.map((at) => describeMoment(at)).join("; ") || "never"}`,
    ...runs.slice(0, LISTED_RUNS).map((past) => {
      const line = `  ${describeMoment(past.at)}  ${past.chat ? `${shortId(past.chat)}  ` : ""}${oneLine(describeRun(past))}`;
      return past.outcome === "failed" ? styled("red", line) : line;
    }),
  ];
}
