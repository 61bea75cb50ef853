// This module brings a library with it, so it is imported on first use.
import { Cron } from "croner";
import { messageOf, Refusal } from "../protocol/refusal.ts";

const HELP = 'Use five fields (minute, hour, day, month, weekday), such as "0 9 * * 1-5" for weekdays at 9:00.';

/** Returns the first times after `after`, or fewer if there are no more. Without `timeZone` they are local. */
export function nextTimes(cron: string, after: number, count: number, timeZone?: string): number[] {
  const pattern = parse(cron, timeZone);
  const times: number[] = [];
  for (let last = after; times.length < count; ) {
    const next = pattern.nextRun(new Date(last))?.getTime();
    if (next === undefined) break;
    times.push(next);
    last = next;
  }
  return times;
}

/** Refuses an expression that will never be due. */
export function firstTime(cron: string, after: number, timeZone?: string): number {
  const [first] = nextTimes(cron, after, 1, timeZone);
  if (first === undefined) throw new Refusal("invalid", `The time "${cron}" never comes.`);
  return first;
}

function parse(cron: string, timeZone: string | undefined): Cron {
  // The library would take a text with a colon for a date, and a sixth field for seconds.
  if (!/^(@\w+|[^\s:]+(\s+[^\s:]+){4})$/.test(cron.trim())) {
    throw new Refusal("invalid", `"${cron}" is not a cron expression. ${HELP}`);
  }
  try {
    new Intl.DateTimeFormat("en", { timeZone });
    return new Cron(cron.trim(), { timezone: timeZone });
  } catch (error) {
    const cause = messageOf(error).replace(/^CronPattern: |\.$/g, "");
    throw new Refusal("invalid", `"${cron}" can't be scheduled: ${cause}. ${HELP}`);
  }
}
