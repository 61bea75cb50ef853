import type { Chat } from "../../protocol/chat.ts";
import { describeDuration } from "../../protocol/duration.ts";
import { MODE_LABELS } from "../../protocol/mode.ts";
import { describeMoment } from "../../protocol/schedule.ts";
import { resetTime, usageSentences } from "../../protocol/subscription.ts";
import { describeBudget } from "../../protocol/unattended.ts";
import { type Lines, print, type Style, styled } from "../output.ts";
import { suggest } from "../target.ts";
import { requestLines } from "./request.ts";
import { oneLine, shortId } from "./text.ts";

export const STATUS_STYLES: Record<Chat["status"], Style> = {
  idle: "dim",
  running: "green",
  waiting: "yellow",
  failed: "red",
};

const CHECK_FACTS = {
  unchecked: "check after each turn",
  due: "check due",
  running: "check running",
  passed: "check passed",
  failed: "check failed",
};

/** Prints the result of a command that returns a chat. */
export function printChat(chat: Chat): void {
  print(chat, () => [...headingLines(chat), ...attentionLines(chat)]);
}

export function headingLines(chat: Chat): Lines {
  const facts = [
    chat.resumesAt && `resumes ${resetTime(chat.resumesAt, Date.now())}`,
    chat.autoCheck && CHECK_FACTS[chat.autoCheck.state],
    chat.slotTicket && "waits for a free slot",
    chat.terminal && "in a terminal",
    `${MODE_LABELS[chat.mode]}${chat.terminal ? " as last known" : ""}`,
    limitText(chat),
    chat.terminal?.pendingMode && `${MODE_LABELS[chat.terminal.pendingMode]} pending`,
    chat.model ?? chat.agent,
    chat.effort && `${chat.effort} effort`,
    chat.account && `account ${chat.account}`,
    chat.queue.length && `${chat.queue.length} queued${chat.queue.some(({ paused }) => paused) ? " (paused)" : ""}`,
    chat.budget && `budget ${describeBudget(chat.budget)}`,
    chat.later?.[0] && `${chat.later[0].wakeUp ? "wakes up" : "next message"} ${describeMoment(chat.later[0].at)}`,
    chat.archived && "archived",
    chat.parent && `started by ${shortId(chat.parent)}`,
    chat.forkedFrom && `forked from ${shortId(chat.forkedFrom.chat)}`,
    chat.worktree && `on ${chat.worktree.branch}`,
    chat.cwd,
  ];
  const usage = chat.subscription ? usageSentences(chat.subscription, Date.now()) : [];
  return [
    [styled("bold", shortId(chat.id)), `  ${oneLine(chat.title)}`],
    [
      styled(STATUS_STYLES[chat.status], chat.status),
      styled("dim", oneLine(` · ${facts.filter(Boolean).join(" · ")}`)),
    ],
    usage.length > 0 && styled("dim", oneLine(usage.join("  "))),
  ];
}

function limitText({ mode, level, timeLimits: [limit] = [] }: Chat): string | undefined {
  if (!limit) return undefined;
  const left = limit.until - Date.now();
  if (left <= 0) return "its time is up";
  const subject = mode === "plan" ? `${MODE_LABELS[level]} ` : "";
  return `${subject}for another ${describeDuration(left)}, then ${MODE_LABELS[limit.back]}`;
}

/** Describes what the chat needs from a person. */
export function attentionLines(chat: Chat): Lines {
  const requests = chat.requests.flatMap((request) => requestLines(chat, request));
  return chat.status === "failed" ? ["", retryHint(chat)] : requests;
}

export function failureText(chat: Chat): string {
  return [chat.failure?.message, chat.failure?.detail, retryHint(chat)].filter(Boolean).join("\n");
}

/** Describes the wider mode that an imported session had recorded, and how to switch to it. */
export function offerText({ id, mode, offeredMode }: Chat): string | undefined {
  if (!offeredMode) return undefined;
  const offer = `The session ran in ${MODE_LABELS[offeredMode]}, and this chat is in ${MODE_LABELS[mode]}.`;
  return `${offer} To switch: ${suggest("mode")} ${shortId(id)} ${offeredMode}`;
}

function retryHint(chat: Chat): string {
  if (chat.failure?.cause === "setup") {
    const setup = `${suggest("setup")} ${shortId(chat.id)}`;
    return `The prompt is kept. To run set-up again: ${setup}\nTo start anyway: ${setup} --skip`;
  }
  if (chat.failure?.cause === "budget") {
    return `To go on, raise it: ${suggest("budget")} ${shortId(chat.id)} --max-cost USD, or --max-time DURATION`;
  }
  if (chat.failure?.cause === "folder") {
    const id = shortId(chat.id);
    return `To go on: ${suggest("retry")} ${id}. If the folder is elsewhere now, first: ${suggest("move")} ${id} DIR`;
  }
  return `The chat has failed. To go on: ${suggest("retry")} ${shortId(chat.id)}`;
}
