import { createStore } from "../../client/store.ts";
import { byRecency } from "../../core/view.ts";
import type { Chat } from "../../protocol/chat.ts";
import { projectFolder } from "../../protocol/project.ts";
import { attemptLabel, attemptsOf } from "../../protocol/race.ts";
import { ownerOf } from "../connection/hosts.ts";
import { overviewOf } from "./overviews.ts";
import { stateOf } from "./row-state.ts";

/** These are the sections above the projects, in their order. */
export const INBOX = {
  needs: "Needs you",
  pinned: "Pinned",
  review: "Ready to review",
  working: "Working",
  held: "Waiting",
};

type Section = keyof typeof INBOX | "merged" | "archived";

const URGENCY = ["needs", "pinned", "working", "held", "review"] as const;

export type Groups = Record<Section, Chat[]> & {
  /** These have open requests, and come first among those that need a person. */
  requests: Chat[];
  projects: [string, Chat[]][];
  /** These chats are drawn under the chat with that id, and are in no section of their own. */
  nested: Map<string, Chat[]>;
  /** These attempts are drawn together, by the id of their race, wherever the most pressing of them belongs. */
  races: Map<string, Chat[]>;
  /** Each of these is the latest chat of its workspace, so its row speaks for that. */
  latest: Set<string>;
};

type Nesting = Pick<Groups, "nested" | "races">;

/** This chat was unread when it was opened. It keeps its place in the list until it is left. */
export const justRead = createStore<string | undefined>(undefined);

/** Two machines may well have the same path. */
export function projectKey(chat: Chat): string {
  return `${ownerOf(chat.id)?.name}: ${projectFolder(chat)}`;
}

/** Takes chats newest first and keeps that order, except that the longest wait leads, so a new request moves no other. */
export function groupChats(chats: Chat[], latest = latestOfEach(chats)): Groups {
  const places = new Map(chats.map((chat) => [chat.id, placeOf(chat, latest.has(chat.id))]));
  const nested = new Map<string, Chat[]>();
  const canNest = (id: string) => places.has(id) && !["requests", "archived", "merged"].includes(places.get(id) ?? "");
  const races = racesOf(chats.filter(({ id, race }) => race && canNest(id)));
  const tops = chats.filter((chat) => {
    const rivals = rivalsOf(races, chat);
    if (rivals && (rivals.find(({ pinned }) => pinned) ?? rivals.toSorted(byRecency)[0]) !== chat) return false;
    const lead = leadOf(chat);
    if (!lead || !canNest(lead) || !canNest(chat.id) || chat.pinned) return true;
    append(nested, lead, chat);
    return false;
  });
  /** A child's reply is for its parent to read, so being unread does not count. */
  const claimOf = (chat: Chat) => {
    const place = places.get(chat.id);
    const isForParent = place === "review" && !chat.reviews && !isOpen(chat, latest.has(chat.id));
    return isForParent && nested.has(chat.parent ?? "") ? undefined : place;
  };
  const sections = { requests: [], needs: [], pinned: [], review: [], working: [], held: [], merged: [], archived: [] };
  const groups: Omit<Groups, "projects"> = { ...sections, nested, races, latest };
  const projects = new Map<string, Chat[]>();
  for (const chat of tops) {
    // What is drawn together goes where the most pressing of it belongs.
    const claims = family(groups, chat).map(([each]) => (each === chat ? places.get(chat.id) : claimOf(each)));
    const place = URGENCY.find((each) => claims.includes(each)) ?? places.get(chat.id);
    if (place) groups[place].push(chat);
    else append(projects, projectKey(chat), chat);
  }
  // Those that wait for a slot come last, in the order in which they will start.
  groups.held.sort((a, b) => (a.slotTicket ?? 0) - (b.slotTicket ?? 0));
  return { ...groups, requests: groups.requests.toReversed(), projects: [...projects] };
}

/** Returns the id of the chat that this one is drawn under. */
function leadOf(chat: Chat): string | null {
  return chat.reviews ?? chat.parent;
}

function racesOf(attempts: Chat[]): Groups["races"] {
  const races = new Map<string, Chat[]>();
  for (const chat of attempts) append(races, chat.race ?? "", chat);
  return new Map([...races].flatMap(([race, all]) => (all.length > 1 ? [[race, attemptsOf(all, race)]] : [])));
}

/** Returns the attempts that are drawn together with this chat, which is one of them. */
export function rivalsOf(races: Groups["races"], chat: Chat): Chat[] | undefined {
  const attempts = races.get(chat.race ?? "");
  return attempts?.includes(chat) ? attempts : undefined;
}

/** Under its group's title, an attempt goes by who makes it. */
export function rowTitle(chat: Chat, depth: number): string {
  return chat.attempt && depth ? attemptLabel(chat) : chat.title;
}

function placeOf(chat: Chat, isLatest: boolean): Section | "requests" | undefined {
  if (chat.archived) return "archived";
  const state = stateOf(chat);
  if (state === "request") return "requests";
  const { work, landedAt } = overviewOf(chat) ?? {};
  const isNew = (chat.unread || chat.id === justRead.get()) && chat.updatedAt > (landedAt ?? 0);
  const hasWork = isOpen(chat, isLatest);
  if (state === "failed" || ((state === "question" || state === "stuck") && (isNew || hasWork))) return "needs";
  if (chat.pinned) return "pinned";
  if (state === "running") return "working";
  if (chat.status === "running" || (chat.later?.length && !isNew)) return "held";
  if (isNew || hasWork) return "review";
  return work === "merged" ? "merged" : undefined;
}

function isOpen(chat: Chat, isLatest: boolean): boolean {
  return isLatest && overviewOf(chat)?.work === "unmerged";
}

function latestOfEach(chats: Chat[]): Set<string> {
  const latest = new Map<string, Chat>();
  for (const chat of chats) {
    const overview = overviewOf(chat);
    if (!overview || chat.reviews) continue;
    const key = `${ownerOf(chat.id)?.name}: ${overview.root}`;
    const found = latest.get(key);
    if (!found || found.parent === chat.id) latest.set(key, chat);
  }
  return new Set([...latest.values()].map(({ id }) => id));
}

function append(lists: Map<string, Chat[]>, key: string, chat: Chat): void {
  if (!lists.get(key)?.push(chat)) lists.set(key, [chat]);
}

/** Returns a chat and all that are drawn under it, oldest first, each with its depth. */
export function family(groups: Nesting, chat: Chat, depth = 0): [Chat, number][] {
  const rivals = rivalsOf(groups.races, chat);
  return rivals?.flatMap((each) => withNested(groups, each, depth + 1)) ?? withNested(groups, chat, depth);
}

/** Counts the rows that are drawn for these chats. */
export function countRows(groups: Nesting, tops: Chat[]): number {
  return tops.flatMap((top) => family(groups, top)).length;
}

function withNested(groups: Nesting, chat: Chat, depth: number): [Chat, number][] {
  const nested = groups.nested.get(chat.id)?.toSorted((a, b) => a.createdAt - b.createdAt) ?? [];
  return [[chat, depth], ...nested.flatMap((child) => family(groups, child, depth + 1))];
}

/** Returns the chats as they are listed, from top to bottom. */
export function inListOrder(chats: Chat[]): Chat[] {
  const groups = groupChats(chats);
  const { requests, needs, pinned, review, working, held, projects } = groups;
  return [requests, needs, pinned, review, working, held, ...projects.map(([, group]) => group)]
    .flat()
    .flatMap((top) => family(groups, top).map(([chat]) => chat));
}

export function countRequests(chats: Chat[]): number {
  return chats.reduce((sum, chat) => sum + chat.requests.length, 0);
}
