export const FREQUENCIES = ["Hourly", "Daily", "Weekdays", "Weekly", "Custom"] as const;

export const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/** This is what the form holds. `time` is such as "09:00", and `custom` is a cron expression. */
export type Recurrence = { frequency: (typeof FREQUENCIES)[number]; time: string; weekday: string; custom: string };

export function cronOf({ frequency, time, weekday, custom }: Recurrence): string {
  if (frequency === "Custom") return custom.trim();
  if (frequency === "Hourly") return "0 * * * *";
  const [hour, minute] = time.split(":").map(Number);
  return time && `${minute} ${hour} * * ${{ Daily: "*", Weekdays: "1-5", Weekly: weekday }[frequency]}`;
}

/** Puts the expressions of the presets into words, and leaves any other as it is. */
export function describeCron(cron: string): string {
  if (cron === "0 * * * *") return "Every hour";
  const every = /^\*\/(2|5|10|15|20|30) \* \* \* \*$/.exec(cron)?.[1];
  if (every) return `Every ${every} minutes`;
  const [, minute, hour, day] = /^(\d+) (\d+) \* \* (\*|1-5|[0-7])$/.exec(cron) ?? [];
  if (!day) return cron;
  const days = { "*": "Every day", "1-5": "Weekdays" }[day] ?? `Every ${WEEKDAYS[Number(day) % 7]}`;
  const time = new Date(2000, 0, 1, Number(hour), Number(minute));
  return `${days} at ${time.toLocaleTimeString([], { hour: "numeric", minute: "2-digit" })}`;
}
