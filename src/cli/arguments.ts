import { InvalidArgumentError } from "commander";
import { ROLES, type Role } from "../protocol/access.ts";
import { DURATION_HELP, parseDuration } from "../protocol/duration.ts";
import { type Mode, parseMode, unknownModeMessage } from "../protocol/mode.ts";
import { pullRequestNumber } from "../protocol/project-start.ts";
import { STATUSES } from "../protocol/status.ts";
import { COST_HELP, MOST_ROUNDS, parseCost } from "../protocol/unattended.ts";
import { parseMoment } from "./moment.ts";

/** The longest that a timer can wait. */
const MAX_SECONDS = 2_147_483;

export function toPullRequestNumber(text: string): number {
  const number = pullRequestNumber(text);
  if (!number) throw new InvalidArgumentError("Give the pull request's number, such as 12.");
  return number;
}

export function toMode(text: string): Mode {
  const mode = parseMode(text);
  if (!mode) throw new InvalidArgumentError(unknownModeMessage(text));
  return mode;
}

export function toDuration(text: string): number {
  const seconds = parseDuration(text);
  if (!seconds) throw new InvalidArgumentError(DURATION_HELP);
  return seconds;
}

export function toCost(text: string): number {
  const usd = parseCost(text);
  if (!usd) throw new InvalidArgumentError(COST_HELP);
  return usd;
}

export function toRounds(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= MOST_ROUNDS) return Number(text);
  throw new InvalidArgumentError(`Use a whole number from 0 to ${MOST_ROUNDS}.`);
}

export function toMoment(text: string): number {
  const at = parseMoment(text, Date.now());
  if (!at) throw new InvalidArgumentError('Use a time such as 18:30 or 7am, or a date with one: "2030-01-31 09:00".');
  return at;
}

export function toRole(text: string): Role {
  const role = ROLES.find((each) => each === text.toLowerCase());
  if (!role) throw new InvalidArgumentError(`Use one of: ${ROLES.join(", ")}.`);
  return role;
}

export function toStatuses(text: string, earlier: string[] = []): string[] {
  const statuses = text.toLowerCase().split(",");
  if (statuses.every((status) => STATUSES.some((known) => known === status))) return [...earlier, ...statuses];
  throw new InvalidArgumentError(`Use one of: ${STATUSES.join(", ")}.`);
}

export function toPort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Use a whole number from 0 to 65535.");
}

export function toCount(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Use a whole number above 0.");
}

export function toSeconds(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) <= MAX_SECONDS) return Number(text);
  throw new InvalidArgumentError(`Use a number of seconds, up to ${MAX_SECONDS}.`);
}

/** To Node, an empty address means every interface. */
export function toAddress(text: string): string {
  if (text.trim()) return text.trim();
  throw new InvalidArgumentError("Name an address, such as 127.0.0.1.");
}

export function toPublicUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new InvalidArgumentError("Use an http or https address with no path, such as https://reins.example.com.");
}

export function toRelayUrl(text: string): string {
  return toPublicUrl(text.replace(/^ws/i, "http"));
}

/** It names a file, on systems that ignore case too. */
export function toHostName(text: string): string {
  if (/^[a-z0-9][\w.-]{0,63}$/i.test(text)) return text.toLowerCase();
  throw new InvalidArgumentError("Use up to 64 letters, digits, dots and dashes, such as desk.");
}
