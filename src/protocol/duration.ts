export const LONGEST_LIMIT_SECONDS = 7 * 86_400;

export const DURATION_HELP = "Use a duration from 1s to 7d, such as 30m or 1h30m.";

const UNITS = [
  { name: "day", seconds: 86_400, spelling: /^(d|days?)$/ },
  { name: "hour", seconds: 3_600, spelling: /^(h|hrs?|hours?)$/ },
  { name: "minute", seconds: 60, spelling: /^(m|mins?|minutes?)$/ },
  { name: "second", seconds: 1, spelling: /^(s|secs?|seconds?)$/ },
];

/** Returns the duration in seconds. A bare number is refused, since it could be meant as minutes. */
export function parseDuration(text: string): number | undefined {
  let total = 0;
  const rest = text.toLowerCase().replace(/(\d+(?:\.\d+)?)\s*([a-z]+)/g, (_, count, word) => {
    total += count * (UNITS.find(({ spelling }) => spelling.test(word))?.seconds ?? Number.NaN);
    return "";
  });
  return !rest.trim() && total >= 1 && total <= LONGEST_LIMIT_SECONDS ? total : undefined;
}

/** Describes a duration in its two largest units, down to seconds. */
export function describeDuration(ms: number): string {
  let left = Math.max(1, Math.round(ms / 1000));
  const parts = UNITS.map(({ name, seconds }) => {
    const count = Math.floor(left / seconds);
    left %= seconds;
    return count ? `${count} ${name}${count === 1 ? "" : "s"}` : "";
  });
  const first = parts.findIndex(Boolean);
  return parts
    .slice(first, first + 2)
    .join(" ")
    .trim();
}
