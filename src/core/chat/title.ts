import type { ChatState } from "./state.ts";

export const UNTITLED = "New chat";

/** A title gives way to one from a later source. A fork's or an import's counts as the agent's. */
const SOURCES = ["none", "prompt", "agent", "person"] as const;

export type TitleSource = (typeof SOURCES)[number];

/** The mark goes first, because a list cuts off the end of a long title. */
const FORK_MARK = /^Fork(?: \d+)?: /;

/** Only a person can replace a title from the same source, so a chat's name does not keep changing. */
export function offerTitle(state: ChatState, title: string, source: TitleSource): void {
  if (!wantsTitle(state, source)) return;
  state.title = title.replace(/\s+/g, " ");
  state.titleSource = source;
}

export function wantsTitle(state: Pick<ChatState, "title" | "titleSource">, source: TitleSource): boolean {
  // A title with no recorded source may be a person's.
  const current = state.titleSource ?? (state.title === UNTITLED ? "none" : "person");
  return source === "person" || SOURCES.indexOf(source) > SOURCES.indexOf(current);
}

/** Returns a title that differs from the source's and from all that are `taken`. */
export function forkTitle(source: Pick<ChatState, "title" | "titleSource">, taken: { title: string }[]) {
  const titles = new Set([source, ...taken].map(({ title }) => title));
  const base = source.title.replace(FORK_MARK, "");
  let title = `Fork: ${base}`;
  for (let number = 2; titles.has(title); number++) title = `Fork ${number}: ${base}`;
  const titleSource: TitleSource = wantsTitle(source, "prompt") ? "none" : "agent";
  return { title, titleSource };
}
