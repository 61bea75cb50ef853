import { type Level, MODES, type Mode, type TimeLimit } from "../protocol/mode.ts";

/**
 * A chat's mode, with the level that Plan remembers. Outside Plan the two are equal.
 * The level's time limits are soonest first, and each goes back to a narrower level than the one before.
 */
export type ModeState = { mode: Mode; level: Level; timeLimits: TimeLimit[] | undefined };

declare const granted: unique symbol;

/** This mode came out of `startingMode`. Launching an agent takes one, so no launch can make up its own. */
export type GrantedMode = ModeState & { readonly [granted]: true };

/** Every way that a chat or its agent process starts. `saved` is the agent's default level, if one is saved. */
export type Start = (
  | { how: "new"; saved: Level | undefined; named?: Mode }
  | { how: "like"; saved: Level | undefined; source: ModeState; named?: Mode }
  | { how: "fork"; saved: Level | undefined; source: ModeState; sameAgent: boolean; named?: Mode }
  | { how: "import"; saved: Level | undefined; recorded: Mode | undefined; fork: boolean; named?: Mode }
  | { how: "resume"; source: ModeState }
) & {
  /** Limits from elsewhere: those of the agent that starts the chat, or of a chat that was copied in a terminal. */
  within?: TimeLimit[];
};

/** This is the mode table of docs/reference/modes.md. */
export function startingMode(start: Start): GrantedMode {
  const { mode, level, timeLimits = [] } = namedMode(start) ?? unnamedMode(start);
  return { mode, level, timeLimits: limitsOn(level, [...timeLimits, ...(start.within ?? [])]) } as GrantedMode;
}

/** A level that the source has only for a while keeps its deadline, whatever the table would have given. */
function namedMode(start: Start): ModeState | undefined {
  if (start.how === "resume" || !start.named) return undefined;
  return enter("source" in start && start.named !== "plan" ? start.source : unnamedMode(start), start.named);
}

function unnamedMode(start: Start): ModeState {
  if (start.how === "resume") return start.source;
  const level = start.saved ?? "ask";
  const fresh = { mode: level, level, timeLimits: undefined };
  switch (start.how) {
    case "new":
      return fresh;
    case "like":
      return start.source.mode === "plan" ? fresh : start.source;
    case "fork":
      if (start.sameAgent) return start.source;
      return { ...start.source, mode: narrower(level, start.source.mode), level: narrower(level, start.source.level) };
    case "import":
      if (start.recorded) return enter(fresh, narrower(level, start.recorded));
      return start.fork ? fresh : enter(fresh, "ask");
  }
}

/** Returns the recorded level of an imported session, if the table gave less and no person named a mode. */
export function cappedLevel(start: Start): Level | null {
  if (start.how !== "import" || start.named || !start.recorded || start.recorded === "plan") return null;
  return isWider(start.recorded, startingMode(start).mode) ? start.recorded : null;
}

/** Plan keeps the level that it is entered from. Time limits hold for that level and for any narrower one. */
export function enter(from: ModeState, mode: Mode): ModeState {
  const level = mode === "plan" ? from.level : mode;
  return { mode, level, timeLimits: isWider(level, from.level) ? undefined : limitsOn(level, from.timeLimits) };
}

/** Returns what the time limits leave at that moment. It only ever narrows, so it never leaves Plan. */
export function asOf({ mode, level, timeLimits = [] }: ModeState, now: number): ModeState {
  const left = cappedAt(level, timeLimits, now);
  return { mode: narrower<Mode>(mode, left), level: left, timeLimits: limitsOn(left, timeLimits) };
}

export function cappedAt<Given extends Mode>(mode: Given, limits: TimeLimit[] = [], now: number): Given | Level {
  return limits.reduce<Given | Level>((left, { until, back }) => (until <= now ? narrower(left, back) : left), mode);
}

/**
 * Returns the limits for `level` up to a moment. After it comes the level that the chat would have had by then, or the next
 * one after that which is narrower than `level`. `undefined` if there is none to go back to.
 */
export function limitUntil(from: ModeState, level: Level, until: number): TimeLimit[] | undefined {
  const then = asOf(from, until);
  const later = then.timeLimits ?? [];
  const back = [then.level, ...later.map((limit) => limit.back)].find((each) => isWider(level, each));
  return back && limitsOn(level, [{ until, back }, ...later]);
}

/** Says whether the mode would still be wider than one of these limits allows, once that has run out. */
export function outlasts({ mode, timeLimits }: Omit<ModeState, "level">, limits: TimeLimit[] = []): boolean {
  return limits.some(({ until, back }) => isWider(cappedAt(mode, timeLimits, until), back));
}

/** Returns the limits that would lower `level`, soonest first. */
export function limitsOn(level: Level, limits: TimeLimit[] = []): TimeLimit[] | undefined {
  const kept: TimeLimit[] = [];
  for (const limit of limits.toSorted((a, b) => a.until - b.until)) {
    if (isWider(kept.at(-1)?.back ?? level, limit.back)) kept.push(limit);
  }
  return kept.length ? kept : undefined;
}

export function isWider(mode: Mode, than: Mode): boolean {
  return MODES.indexOf(mode) > MODES.indexOf(than);
}

export function narrower<Either extends Mode>(a: Either, b: Either): Either {
  return isWider(a, b) ? b : a;
}
