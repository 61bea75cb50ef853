import type { Doubt } from "../protocol/changes.ts";
import { below, type ShellWrites } from "./shell-writes.ts";

/** Writes to one file that come this close together count as one. */
export const ONE_WRITE_MS = 100;
/** An edit or a brief command has written by then. If it is still running, a person has had the time to save. */
export const BRIEF_MS = 2_000;
/** File times come from a coarser clock than `Date.now()`. */
export const CLOCK_SLACK_MS = 10;

/** This names a file's bytes by their id in the snapshot store, with its git mode. `null` is no file. */
export type Version = { id: string; mode: string; permissions?: number } | null;

export const MODES = { file: "100644", executable: "100755", link: "120000", notKept: "160000" } as const;

export type Change = {
  /** Holds the name's bytes, one to a character, as a name need not be UTF-8. */
  path: string;
  before: Version;
  after: Version;
  doubt?: Doubt;
  /** The command that was running when a doubtful change was made. */
  command?: string;
  /** The recorded file that a command moved here, if nothing else puts this new file in doubt. */
  movedFrom?: string;
  /** The outermost folder that was made for this new file. */
  newFolder?: string;
};

/** An undo did this to a file. With `cutShort`, the file may be either way. */
export type Undo = Pick<Change, "before" | "after" | "newFolder"> & { cutShort?: boolean };

/** A turn did this to a file. It has an `undo` for as long as it is undone. */
export type TurnChange = Change & { undo?: Undo };

/** A call that can change files. */
export type Call = {
  /** An edit call changes this file alone. */
  path?: string;
  startedAt?: number;
  endedAt?: number;
  /** The paths that were read just before it and just after. Without this, the whole folder was. */
  watched?: string[];
  /** It can change no file but those. */
  isConfined?: boolean;
  /** It began as a person allowed it, who may have saved a file in the moment before. */
  followsWait?: boolean;
  /** The same branch was checked out before it and after. */
  keptBranch?: boolean;
  /** It was refused, or it is an edit that failed. */
  wroteNothing?: boolean;
  /** It is a person's own command, and no agent's call. */
  byPerson?: boolean;
  /** How the call is named to a person. */
  label?: string;
  /** `firstWrites` has the time at which each target of a command was first seen to change. */
  shell?: ShellWrites & { firstWrites: Map<string, number> };
};

/** When a file was last written, and when it came to be. A missing one was gone by `goneBy`. Each is 0 if it is not known. */
export type Times = { changedAt: number; bornAt: number; goneBy?: number };

/** What went on between two looks at a file, as one turn sees it. */
export type Interval = {
  own: Call[];
  others: Call[];
  unwatched: boolean;
  switchedBranch: boolean;
  /** The paths of the recorded files that went away, by their absolute names. */
  removed: ReadonlyMap<string, string>;
};

/** Says why a change may not be the turn's own, or nothing if it provably is. `file` is its absolute name. */
export function doubtAbout(
  change: Change,
  file: string,
  interval: Interval,
  changedAt = 0,
): Pick<Change, "doubt" | "command" | "movedFrom"> {
  const { own, others, unwatched, switchedBranch, removed } = interval;
  const couldHave = (call: Call) => call.path === undefined || call.path === change.path;
  // A snapshot comes a moment after its call, and someone may be quicker.
  const suspects = own.filter(
    (call) => couldHave(call) && !call.wroteNothing && changedAt <= (call.endedAt ?? changedAt),
  );
  const during = (doubt: Doubt, call = suspects.find(({ label }) => label)) => ({ doubt, command: call?.label });
  if (change.doubt) {
    // A file that a command moved here did exist before, but as a recorded one.
    const { movedFrom } = doubtAbout({ ...change, doubt: undefined }, file, interval, changedAt);
    return { ...during(change.doubt), movedFrom };
  }
  if (others.some(({ byPerson }) => byPerson)) return { doubt: "person" };
  if (others.some(couldHave)) return { doubt: "shared" };
  if (unwatched) return { doubt: "unwatched" };
  if (!suspects.length) return { doubt: "between" };
  if (switchedBranch) return during("branch");
  const git = own.find(({ shell }) => shell?.usesGit);
  if (git) return during("git", git);

  // What a command moved or copied here may be the only copy that is left.
  const arrivals = own.flatMap(({ shell }) => shell?.arrivals ?? []).filter(({ to }) => below(to, file) !== undefined);
  const provers = suspects.filter((call) => watches(call, change.path));
  const isEdited = provers.some((call) => call.path !== undefined && isEarlyIn(call, changedAt));
  if (isEdited && !arrivals.length) return {};
  const isNamed = provers.some((call) => wrote(call, change, file, changedAt));
  if (change.before) return isNamed && !(change.after && arrivals.length) ? {} : during("command");
  const sources = arrivals.flatMap(({ from, to }) => (from ? sourcesOf(from, below(to, file) ?? "") : []));
  const isSoleArrival = arrivals.length === 1 || arrivals.every(({ to }) => to !== file);
  const movedFrom = isNamed && isSoleArrival ? sources.map((source) => removed.get(source)).find(Boolean) : undefined;
  return { ...during("appeared"), movedFrom };
}

function watches(call: Call, path: string): boolean {
  return call.watched ? call.watched.includes(path) : (call.path ?? path) === path;
}

/**
 * Keeps the calls that were running when a file changed, by its own times. It was last seen at `since`. That only decides
 * which doubt it gets: if any call watched the file, nothing is left out, and no other call can prove a change.
 */
export function narrowed(interval: Interval, { path, before, after }: Change, times: Times, since: number): Interval {
  const { own, others } = interval;
  if ([...own, ...others].some((call) => watches(call, path))) return interval;
  const time = (after ? (!before && times.bornAt) || times.changedAt : times.goneBy) ?? 0;
  // A new file of unknown age may be a person's, and a command's new files are committed by default.
  if (time < since - CLOCK_SLACK_MS) return before ? interval : { ...interval, own: [] };
  const wasRunning = (call: Call) => time >= earliestWrite(call) && (!after || time <= (call.endedAt ?? time));
  // Of two calls that the time fits, the later one is the likelier.
  const running = own.filter(wasRunning).reverse();
  const switchedBranch = interval.switchedBranch && running.some(({ keptBranch }) => !keptBranch);
  return { ...interval, own: running, others: others.filter(wasRunning), switchedBranch };
}

function earliestWrite({ startedAt = 0, followsWait }: Call): number {
  return followsWait ? startedAt + 1 : startedAt - CLOCK_SLACK_MS;
}

/** Whether a change was made before the turn's `first` call began. */
export function cameBefore(first: Call, { path }: Change, { own, unwatched }: Interval, times: Times): boolean {
  const time = times.changedAt || times.goneBy || Number.POSITIVE_INFINITY;
  return !unwatched && time < earliestWrite(first) && own.every((call) => call.isConfined && !watches(call, path));
}

/** Clears the doubt about each moved file that undo can put back where it came from. */
export function creditMoves(changes: TurnChange[]): TurnChange[] {
  const sources = new Set(changes.flatMap(({ path, after, doubt }) => (after || doubt ? [] : path)));
  return changes.map((change) =>
    sources.delete(change.movedFrom ?? "") ? { ...change, doubt: undefined, command: undefined } : change,
  );
}

/** Where a file at `rest` below a move's destination was before: the source took that name, or went into that folder. */
function sourcesOf(from: string, rest: string): string[] {
  const name = from.slice(from.lastIndexOf("/"));
  return [from + rest, ...(`${rest}/`.startsWith(`${name}/`) ? [from + rest.slice(name.length)] : [])];
}

/** Whether the command names the file as one that it changes, and nobody had the time to change it too. */
function wrote(call: Call, { after }: Change, file: string, changedAt: number): boolean {
  const { shell } = call;
  if (!shell) return false;
  const covers = (name: string) => below(name, file) !== undefined;
  if (!after) return shell.removals.some(covers);
  if (shell.isBrief && isEarlyIn(call, changedAt)) return shell.targets.some(covers) || shell.possible.includes(file);
  return changedAt > 0 && changedAt <= (shell.firstWrites.get(file) ?? 0) + ONE_WRITE_MS;
}

function isEarlyIn({ startedAt }: Call, changedAt: number): boolean {
  return changedAt <= (startedAt ?? changedAt) + BRIEF_MS;
}

/** Whether a change that a turn's last snapshots saw was made only once the turn had ended. */
export function cameAfter(endedAt: number, { before }: Change, { own }: Interval, times: Times): boolean {
  return own.length ? !before && times.bornAt > endedAt : times.changedAt > endedAt;
}

/** Whether a change is a person's own: their command ran, and no call of the turn that could have made it. */
export function isPersons({ path }: Change, { own, others, unwatched }: Interval): boolean {
  const isSuspect = own.some((call) => !call.wroteNothing && (call.path ?? path) === path);
  return !unwatched && !isSuspect && others.some(({ byPerson }) => byPerson);
}

export function isSame(one: Version, other: Version): boolean {
  return one?.id === other?.id && one?.mode === other?.mode;
}

/** Two changes of one file as one. `gap` is the doubt if someone else changed it between them. */
export function join(earlier: Change | undefined, later: Change, gap: Doubt): Change {
  if (!earlier) return later;
  const doubt = earlier.doubt ?? later.doubt ?? (isSame(earlier.after, later.before) ? undefined : gap);
  const { command } = earlier.doubt ? earlier : later;
  const newFolder = earlier.newFolder ?? later.newFolder;
  const movedFrom = !later.doubt && isSame(earlier.after, later.before) ? earlier.movedFrom : undefined;
  return { path: later.path, before: earlier.before, after: later.after, doubt, command, movedFrom, newFolder };
}

export function hasEffect({ before, after }: Change): boolean {
  return !isSame(before, after);
}

/** Returns what remains of several turns' changes, given oldest first. */
export function overall(changes: TurnChange[]): Change[] {
  const byPath = new Map<string, Change>();
  for (const change of changes) {
    if (!change.undo && hasEffect(change)) byPath.set(change.path, join(byPath.get(change.path), change, "between"));
  }
  return [...byPath.values()].filter(hasEffect);
}

/**
 * Flags the new files that may be old ones coming into view, since undo would delete what it never saw: one that is
 * `older` than the last snapshot and was not renamed from a known file, and all of them if ignore rules were edited
 * or a file that is not kept went away, as they may be all that is left of it.
 */
export function flagSurfaced(changes: Change[], older: ReadonlySet<string>): Change[] {
  const rulesChanged = changes.some(({ path, before }) => before && /(^|\/)\.gitignore$/.test(path));
  const lostOne = changes.some(({ before, after }) => before?.mode === MODES.notKept && !after);
  const left = new Set(changes.map(({ before }) => before?.id));
  return changes.map((change) => {
    const isNew = !change.before && !left.has(change.after?.id);
    return isNew && (rulesChanged || lostOne || older.has(change.path)) ? { ...change, doubt: "existed" } : change;
  });
}
