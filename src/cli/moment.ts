const TIME_OF_DAY = /^(\d{1,2})(?::(\d\d))?\s*([ap]m)?$/i;
const DATE_AND_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)$/;

/** Reads a date with a time, or a time of day, which means the next time that this machine's clock shows it. */
export function parseMoment(text: string, now: number): number | undefined {
  const [, day, time] = DATE_AND_TIME.exec(text.trim()) ?? [];
  if (day) {
    // A day that the month lacks would roll over into the next month.
    const exists = new Date(day).toJSON()?.startsWith(day);
    return (exists && Date.parse(`${day}T${time}`)) || undefined;
  }
  const [, hours, minutes, half] = TIME_OF_DAY.exec(text.trim()) ?? [];
  if (!(minutes ?? half) || Number(hours) > (half ? 12 : 23) || Number(minutes) > 59) return undefined;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : Number(hours);
  const onDay = (ahead: number) => {
    const today = new Date(now);
    return new Date(
      today.getFullYear(),
      today.getMonth(),
      today.getDate() + ahead,
      hour,
      Number(minutes ?? 0),
    ).getTime();
  };
  return onDay(0) > now ? onDay(0) : onDay(1);
}
