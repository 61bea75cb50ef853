import { isWorking } from "../../core/view.ts";
import type { Chat } from "../../protocol/chat.ts";
import { type Item, onlyUpdatesTodos } from "../../protocol/item.ts";
import { isOutside } from "../text/paths.ts";
import { describeRun, FEWEST_CALLS, isRoutine } from "./runs.ts";

export type Row = {
  /** Names the row among its neighbours and in `toggled`. */
  id: string;
  /** A group has its first item here. */
  item: Item;
  /** A group is a folded run of calls, or the steps of a subagent whose own row is on an older page. */
  group?: "run" | "subagent";
  summary?: string;
  depth: number;
  open: boolean;
  steps: number;
  /** The call waits for a person, or for an earlier call that does. */
  waiting?: "person" | "earlier";
  /** This marks the last row of a turn that has ended, unless that is its prompt. */
  endsTurn?: boolean;
};

/** `flashes` is set while the row is shown as a search hit. */
export type RowProps = Row & {
  flashes?: boolean;
  chatId: string;
  cwd: string;
  onToggle(id: string, open: boolean): void;
};

const RUN = "run-";

type Context = Pick<Chat, "cwd" | "failure" | "requests" | "status" | "onlySubagents" | "resumesAt">;

export function beginsTurn(item: Item): boolean {
  return item.kind === "user" && !item.steered && !item.parent;
}

/**
 * Returns the rows to draw. A subagent's come under it and a run's under its summary, and only while that is open. `toggled`
 * holds what the reader chose. With `hasNewer`, the items stop short of the end.
 */
export function toRows(items: Item[], chat: Context, toggled: ReadonlyMap<string, boolean>, hasNewer = false): Row[] {
  const { cwd, failure, requests } = chat;
  const isInTurn = isWorking(chat) && !chat.onlySubagents && !chat.resumesAt;
  const loaded = new Set(items.map((item) => item.id));
  const top: Item[] = [];
  const children = new Map<string, Item[]>();
  const last = items.at(-1);
  const onFailureCard = last?.kind === "notice" && last.text === failure?.message ? last : undefined;
  for (const [index, item] of items.entries()) {
    if (item === onFailureCard || !isShown(item) || repeatsJob(item, items[index - 1])) continue;
    const siblings = item.parent ? children.get(item.parent) : top;
    if (siblings) siblings.push(item);
    else if (item.parent) {
      children.set(item.parent, [item]);
      // The first step holds the place of a parent that is not loaded.
      if (!loaded.has(item.parent)) top.push(item);
    }
  }

  const asked = items.filter(({ id }) => requests.some((request) => request.id === id));
  function waitingFor(item: Item): Row["waiting"] {
    if (item.kind !== "tool" || item.status !== "running") return undefined;
    if (asked.includes(item)) return "person";
    const isBehind = asked.some(({ parent, position }) => parent === item.parent && position < item.position);
    return isBehind && item.category !== "subagent" && !item.background ? "earlier" : undefined;
  }

  const rows: Row[] = [];
  function addItem(item: Item, depth: number, inRun = false) {
    const isStandIn = depth === 0 && !!item.parent;
    const id = (isStandIn && item.parent) || item.id;
    const open = toggled.get(id) ?? (!inRun && !isStandIn && startsOpen(item, cwd));
    const steps = children.get(id) ?? [];
    const waiting = waitingFor(item);
    rows.push({ id, item, depth, open, waiting, steps: steps.length, group: isStandIn ? "subagent" : undefined });
    if (open) addAll(steps, depth + 1);
  }

  function addRun(run: Item[], depth: number, isLive: boolean) {
    const [item] = run;
    if (!item || run.filter(({ kind }) => kind === "tool").length < FEWEST_CALLS) {
      for (const one of run) addItem(one, depth);
      return;
    }
    // The newest call stays out until the next takes its place, so that the height holds still.
    const newest = isLive ? run.splice(run.findLastIndex(({ kind }) => kind === "tool")) : [];
    // An older page may add to the front of a run that the reader has opened.
    const id = runId(run.find((one) => toggled.has(runId(one))) ?? item);
    const open = toggled.get(id) ?? run.some((one) => toggled.get(one.id));
    rows.push({ id, item, depth, open, steps: run.length, group: "run", summary: describeRun(run) });
    if (open) for (const one of run) addItem(one, depth + 1, true);
    for (const one of newest) addItem(one, depth, true);
  }

  function addAll(siblings: Item[], depth: number) {
    let run: Item[] = [];
    for (const item of siblings) {
      if (isRoutine(item) && (depth > 0 || !item.parent)) run.push(item);
      else {
        addRun(run, depth, false);
        run = [];
        addItem(item, depth);
      }
    }
    addRun(run, depth, isInTurn && !hasNewer);
  }

  addAll(top, 0);
  return markTurnEnds(rows, !isInTurn && !hasNewer);
}

/** Opens these rows, and forgets that the reader closed any run, so that one which holds them opens too. */
export function withUnfolded(toggled: ReadonlyMap<string, boolean>, ids: string[]): Map<string, boolean> {
  const kept = new Map([...toggled].filter(([id, open]) => open || !id.startsWith(RUN)));
  for (const id of ids) kept.set(id, true);
  return kept;
}

function runId(item: Item): string {
  return RUN + item.id;
}

function markTurnEnds(rows: Row[], lastHasEnded: boolean): Row[] {
  let ended = lastHasEnded;
  for (const row of rows.toReversed()) {
    const { item } = row;
    const betweenTurns = item.kind === "notice" && item.topic !== "stopped" && item.topic !== "error";
    if (betweenTurns) continue;
    row.endsTurn = ended && !beginsTurn(item);
    ended = beginsTurn(item);
  }
  return rows;
}

/** A turn that a set-up has failed ends with a notice, which says no more than the job's row above it. */
function repeatsJob(item: Item, previous: Item | undefined): boolean {
  return item.kind === "notice" && previous?.kind === "notice" && !!previous.job && item.text === `${previous.text}.`;
}

/** Open requests, the to-do list and the first mode are shown by the composer instead. */
function isShown(item: Item): boolean {
  if (item.kind === "request") return !!item.outcome;
  if (item.kind === "tool") return !onlyUpdatesTodos(item);
  if (item.kind === "notice") return item.modeChange?.cause !== "created";
  if (item.kind === "assistant" || item.kind === "thinking") return !!item.text;
  return true;
}

function startsOpen(item: Item, cwd: string): boolean {
  if (item.kind !== "tool") return false;
  if (item.status === "failed") return true;
  // Outside the folder, an agent mostly writes its own notes and plans.
  const changesProject = !!item.diffs?.some(({ path }) => !isOutside(cwd, path));
  // A command with further input may answer with words that are meant for the model.
  const printed = item.category === "command" && !!item.output && !item.input;
  return item.status === "done" && (changesProject || printed);
}
