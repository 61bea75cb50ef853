import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { setImmediate as letOthersRun } from "node:timers/promises";
import { type Change, creditMoves, hasEffect, isSame, overall, type TurnChange } from "../../core/attribution.ts";
import { workOf } from "../../core/chat/activity.ts";
import { launchPlace } from "../../core/chat/launch-spec.ts";
import { terminalOf, turnOf } from "../../core/chat/owner.ts";
import { namesPrompt } from "../../core/chat/short-ids.ts";
import { titleFrom } from "../../core/chat/turns.ts";
import type { ChangeLog, LoggedTurn } from "../../journal/change-log.ts";
import type { Journal } from "../../journal/journal.ts";
import { promptSummary } from "../../protocol/attachment.ts";
import {
  CHANGE_LIMITS,
  countFiles,
  type Doubt,
  type FilePatch,
  isWritten,
  type UndoFile,
  type UndoPlan,
  type UndoSelection,
} from "../../protocol/changes.ts";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import type { Actor, Diff } from "../../protocol/request.ts";
import { describe, diffsOf, patchOf, textOf } from "../../workspace/diffs.ts";
import { explainedBy } from "../../workspace/edits.ts";
import { asBytes, shown } from "../../workspace/git.ts";
import { type Exclusion, type FileWrite, Reversal } from "../../workspace/reversal.ts";
import { requireRecordable } from "../../workspace/snapshots.ts";
import type { Store } from "../../workspace/store.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import type { FolderHistory } from "./folder-history.ts";
import type { Histories } from "./histories.ts";
import { recordedPicture } from "./recorded-picture.ts";

const NAMED_FILES = 50;

/** The turn's edit calls can clear these doubts, by accounting for every line that changed. */
const EXPLAINABLE: (Doubt | undefined)[] = ["unwatched", "shared", "unproven", "command", "appeared", "git"];

export type UndoChoice = UndoSelection & { turn?: string; onward?: boolean; redo?: boolean };

type TurnTitle = Pick<LoggedTurn, "turn" | "title">;

/** This is a change to take back, with the turn's record that it comes from. */
type Source = Change & { turn: string; record: TurnChange };

/** Reads one chat's recorded changes in one folder, and takes them back. */
export class Review {
  readonly #chat: LiveChat;
  readonly #id: string;
  readonly #folder: string;
  readonly #journal: Journal;
  readonly #log: ChangeLog;
  readonly #histories: Histories;
  readonly #history: FolderHistory;

  constructor(chat: LiveChat, journal: Journal, histories: Histories, folder = chat.state.cwd) {
    this.#chat = chat;
    this.#id = chat.state.id;
    this.#journal = journal;
    this.#folder = folder;
    this.#log = journal.changes.in(chat.state, folder);
    this.#histories = histories;
    this.#history = histories.of(folder);
  }

  /** Waits for the snapshots that are due. */
  async settled(): Promise<this> {
    await this.#history.settled();
    await letOthersRun();
    return this;
  }

  /** Returns the turn that an item names, or else all of them, and what they have changed. */
  async standing(item: string | undefined) {
    const turns = this.#scope(item, this.#log.turns(this.#id));
    return { turns, changes: combined(item, await Promise.all(turns.map(({ turn }) => this.#attributed(turn)))) };
  }

  /** `diffs` gives the listed files again, in batches. */
  async list(item: string | undefined, mostFiles: number) {
    const { turns, changes } = await this.standing(item);
    const store = changes.length ? await this.#history.store() : undefined;
    const described = store ? await describe(store, changes) : [];
    const listed = described.slice(0, mostFiles);
    for (const { file, parts } of listed) file.undone = parts.some(({ undo }) => undo) || undefined;
    const unavailable = listed.length ? undefined : await this.#unavailable();
    return {
      files: listed.map(({ file }) => file),
      more: described.length - listed.length,
      incomplete: !unavailable && this.#isIncomplete(turns),
      unavailable,
      diffs: (patches: boolean) => (store ? diffsOf(store, listed, patches) : []),
    };
  }

  async patch(item: string | undefined, path: string, from = path): Promise<FilePatch> {
    const [source, target] = this.#changesTo([from, path], item);
    return patchOf(await this.#history.store(), source?.before ?? null, target?.after ?? null);
  }

  async text(item: string | undefined, path: string) {
    const [change] = this.#changesTo([path], item);
    return textOf(await this.#history.store(), change?.after ?? null);
  }

  async picture(item: string | undefined, path: string, side: "before" | "after") {
    const [change] = this.#changesTo([path], item);
    return recordedPicture(await this.#history.store(), path, change?.[side] ?? null);
  }

  #changesTo(paths: string[], item: string | undefined): Change[] {
    const names = [...new Set(paths)];
    // A name that is not UTF-8 can't be looked up by how it is shown.
    const readsAll = names.some((name) => name.includes("\ufffd"));
    const files = this.#scope(item, this.#log.titles(this.#id)).map(({ turn }) =>
      readsAll
        ? this.#log.files(this.#id, turn)
        : names.flatMap((name) => this.#log.file(this.#id, turn, asBytes(name)) ?? []).filter(hasEffect),
    );
    return find(paths, combined(item, files));
  }

  /** Says whether that turn changed a file here, or with `onward` any later one. */
  hasChanges(item: string, onward = false): boolean {
    const turns = this.#log.turns(this.#id);
    const first = this.#requireTurn(item, turns).turn;
    const reached = [first, ...(onward ? this.#promptsFrom(first) : [])];
    return turns.some(({ turn, files }) => files && reached.includes(turn));
  }

  preview(choice: UndoChoice): Promise<UndoPlan> {
    return this.#history.inTurn(async () => (await this.#plan(choice)).plan);
  }

  async requireUnchanged(choice: UndoChoice, expect: string): Promise<void> {
    requireAsPreviewed(await this.preview(choice), expect);
  }

  /** With `expect`, does just what a preview with that digest showed, or nothing. */
  reverse(choice: UndoChoice, expect: string | undefined, by: Actor): Promise<UndoPlan> {
    const { redo, onward } = choice;
    return this.#history.inTurn(async () => {
      const { state } = this.#chat;
      const { tasks } = state;
      if (turnOf(state) || terminalOf(state)?.busy || tasks.some(({ kind }) => kind === "subagent")) {
        throw new Refusal("conflict", "The agent is still working. Stop it, or wait for it to finish.");
      }
      const { plan, reversal } = await this.#plan(choice);
      requireAsPreviewed(plan, expect);
      // A file that is already as it was counts as undone, along with those that are written.
      const steps = reversal.steps.filter(({ change }) => change.record.undo || plan.writes);
      const record = (undoOf: (step: FileWrite<Source>) => TurnChange["undo"]) => {
        const rows = steps.map((step) => ({
          turn: step.change.turn,
          change: { ...step.change.record, undo: undoOf(step) },
        }));
        this.#log.writeFiles(this.#id, rows, true);
      };
      const undone = ({ change, before, after, newFolder }: FileWrite<Source>) => {
        const undo = ((redo || isSame(before, after)) && change.record.undo) || { before, after, newFolder };
        return { ...undo, cutShort: undefined };
      };
      // First, so that if the host dies now, it can be both finished and taken back.
      record((step) => ({ ...undone(step), cutShort: true }));
      // To the other chats here, it is someone else's call.
      const call = this.#histories.begin({ chat: "", cwd: this.#folder });
      const failed = await reversal.apply().finally(() => this.#histories.end(call));
      record((step) => (failed.has(step.change.path) ? step.change.record.undo : redo ? undefined : undone(step)));

      const reasons = new Map([...failed].map(([path, reason]) => [shown(path), reason]));
      for (const file of reversal.files) {
        const reason = reasons.get(file.path) ?? reasons.get(file.from ?? "");
        if (reason) Object.assign(file, { action: "conflict", reason });
      }
      const done = { ...plan, ...summary(reversal) };
      const paths = [...new Set(reversal.files.filter(isWritten).map(({ path }) => path))];
      if (paths.length) this.#announce(done, paths, { redo, onward }, by);
      return done;
    });
  }

  async #plan({ turn: item, onward, redo, ...selection }: UndoChoice) {
    const turns = this.#log.turns(this.#id);
    const first =
      item === undefined
        ? turns.findLast(({ files, undone }) => (redo ? undone : files))
        : this.#requireTurn(item, turns);
    const later = onward && first ? this.#promptsFrom(first.turn) : [];
    const chosen = turns.filter(({ turn, files }) => files && (turn === first?.turn || later.includes(turn)));
    const unavailable = chosen.length ? undefined : await this.#unavailable();
    if (unavailable) throw new Refusal("unavailable", `Undo is unavailable. ${unavailable}`);
    if (!first)
      throw new Refusal(
        "not-found",
        redo ? "Nothing has been undone in this chat." : "This chat has no changes to undo.",
      );
    const cwd = this.#folder;
    if (!existsSync(cwd)) throw new Refusal("not-found", `The folder ${cwd} no longer exists.`);

    const batches: Source[][] = [];
    for (const { turn } of redo ? chosen : chosen.toReversed()) {
      const sources = (await this.#attributed(turn)).flatMap((record): Source[] => {
        const { path, undo } = record;
        if (redo) return undo ? [{ ...undo, path, turn, record }] : [];
        // If the same change is there again after its undo, someone else has made it.
        if (undo && !undo.cutShort) return [];
        // An undo that was cut short had already chosen this file.
        return [{ ...record, doubt: undo ? undefined : record.doubt, turn, record }];
      });
      batches.push(sources);
    }
    const reversal = await planAll(await this.#history.store(), cwd, batches, exclusionOf(selection, batches.flat()));
    const known = new Set(reversal.files.map(({ path }) => path));
    const stray = [...(selection.pick ?? []), ...(selection.skip ?? [])].find((path) => !known.has(path));
    if (stray) throw new Refusal("not-found", `${stray} is not among the files of that turn.`);
    const incomplete = this.#isIncomplete(turns.filter(({ turn }) => turn === first.turn || later.includes(turn)));
    const plan: UndoPlan = {
      turn: first.turn,
      title: first.title,
      ...summary(reversal),
      incomplete,
      digest: reversal.digest,
    };
    return { plan, reversal };
  }

  /** Finds a turn by its prompt's id or a short form of that, or by any item in it. */
  #requireTurn(item: string, own: TurnTitle[]): TurnTitle {
    const { timeline, changes } = this.#journal;
    // A turn that was rewound is known only to the folders that it worked in.
    const isOwn = own.some(({ turn }) => turn === item);
    const turns = isOwn ? own : [...own, ...changes.turnsAnywhere(this.#id)];
    const prompts = timeline.turnsFrom(this.#id, 0);
    const position = timeline.get(this.#id, item)?.position;
    const ids = new Set([...turns.map(({ turn }) => turn), ...prompts.map(({ id }) => id)]);
    const [turn, another] =
      position === undefined
        ? [...ids].filter((id) => namesPrompt(item, id))
        : [prompts.findLast((each) => each.position <= position)?.id];
    if (another) throw new Refusal("invalid", `More than one prompt starts with "${item}". Give more of the id.`);
    if (!turn) throw new Refusal("not-found", `The chat has no turn "${item}". \`reins show\` has the prompts' ids.`);
    return (
      turns.find((logged) => logged.turn === turn) ?? {
        turn,
        title: titleFrom(promptSummary(timeline.userItem(this.#id, turn))),
      }
    );
  }

  #promptsFrom(turn: string): string[] {
    const { timeline } = this.#journal;
    const position = timeline.get(this.#id, turn)?.position;
    return position === undefined ? [] : timeline.turnsFrom(this.#id, position).map(({ id }) => id);
  }

  #scope<Turn extends TurnTitle>(item: string | undefined, all: Turn[]): Turn[] {
    const named = item === undefined ? undefined : this.#requireTurn(item, all).turn;
    return all.filter(({ turn }) => turn === (named ?? turn));
  }

  /** Returns a turn's changes, with no doubt about those that its own edit calls account for. */
  async #attributed(turn: string): Promise<TurnChange[]> {
    const { timeline } = this.#journal;
    const changes = creditMoves(this.#log.files(this.#id, turn));
    const doubted = changes.filter(({ doubt }) => EXPLAINABLE.includes(doubt));
    const start = doubted.length && timeline.get(this.#id, turn)?.position;
    if (!start) return changes;
    const end = timeline.turnsFrom(this.#id, start + 1)[0]?.position ?? Number.MAX_SAFE_INTEGER;
    const edits: Diff[] = [];
    for (const item of timeline.walk(this.#id, end, start)) {
      if (item.kind === "tool" && item.status === "done") edits.push(...(item.diffs ?? []));
    }
    const { state } = this.#chat;
    // An edit names its file from the launch folder.
    const placed = edits.map((edit) => ({ ...edit, path: resolve(launchPlace(state).cwd, edit.path) }));
    const own = await explainedBy(placed, doubted, await this.#history.store(), this.#folder, state.earlierFolders);
    return changes.map((change) => (own.has(change) ? { ...change, doubt: undefined, command: undefined } : change));
  }

  #isIncomplete(turns: LoggedTurn[]): boolean {
    const isWorking = workOf(this.#chat.state) !== undefined && this.#chat.state.owner.kind !== "maintenance";
    return turns.some(({ incomplete, open }) => incomplete || (open && !isWorking));
  }

  #unavailable(): Promise<string | undefined> {
    const cwd = this.#folder;
    const problem = () => (this.#log.turns(this.#id).at(-1)?.incomplete ? this.#history.problem : undefined);
    return requireRecordable(cwd, this.#histories.env).then(problem, messageOf);
  }

  #announce({ title, conflicts, left }: UndoPlan, paths: string[], { redo, onward }: UndoChoice, by: Actor): void {
    const what = `the changes to ${countFiles(paths.length)} from "${title}"${onward ? " on" : ""}`;
    const shownPath = (path: string) => (this.#folder === this.#chat.state.cwd ? path : resolve(this.#folder, path));
    const named = [...paths.slice(0, NAMED_FILES).map(shownPath), ...(paths.length > NAMED_FILES ? ["…"] : [])];
    const notice = {
      topic: "info",
      text: `${redo ? "Redid" : "Undid"} ${what}${conflicts + left ? `, and left ${countFiles(conflicts + left)} alone` : ""}`,
      detail: [`By ${by.name}`, ...named].join("\n"),
    } as const;
    this.#chat.append([{ id: randomUUID(), kind: "notice", ...notice, at: Date.now() }]);
    // A name can't close the tag that an agent gets this in.
    const quoted = (value: unknown) => JSON.stringify(value).replaceAll("<", "\\u003c");
    const state = redo ? "restored, after undoing them earlier," : "undid";
    this.#log.addNote(
      this.#id,
      `The user ${state} the file changes of the turn that began ${quoted(title)}${onward ? ", and of those after it" : ""}.${conflicts + left ? " Some files were left as they are." : ""} Read these files again before you rely on them: ${quoted(named)}`,
    );
  }
}

/** One turn's changes if an item names it, or else what stands of all. */
function combined(item: string | undefined, turns: TurnChange[][]): TurnChange[] {
  return item === undefined ? overall(turns.flat()) : turns.flat();
}

/** By their paths as they are shown. */
function find(paths: string[], changes: Change[]): Change[] {
  const byPath = new Map(changes.map((change) => [shown(change.path), change]));
  return paths.map((path) => {
    const change = byPath.get(path);
    if (!change) throw new Refusal("not-found", `${path} is not among the changed files. \`reins diff\` lists them.`);
    return change;
  });
}

/** Plans several turns. A file that is in conflict in one of them is left in all, as its row says. */
async function planAll(
  store: Store,
  cwd: string,
  batches: Source[][],
  exclusion: Exclusion,
): Promise<Reversal<Source>> {
  const conflicts = new Map<string, UndoFile>();
  for (;;) {
    const reversal = new Reversal<Source>(store, cwd);
    for (const sources of batches)
      await reversal.plan(sources, (file) => (conflicts.has(file.path) ? "skipped" : exclusion(file)));
    for (const file of reversal.files) if (file.action === "conflict") conflicts.set(file.path, file);
    if (reversal.files.some((file) => isWritten(file) && conflicts.has(file.path))) continue;
    for (const file of reversal.files) Object.assign(file, conflicts.get(file.path));
    return reversal;
  }
}

/** A file is taken or left as a whole, so a doubt in one of the turns holds it back in all of them. */
function exclusionOf({ pick, pickAll, skip }: UndoSelection, changes: Change[]): Exclusion {
  const [picked, skipped] = [new Set(pick), new Set(skip)];
  const doubted = new Set(changes.flatMap(({ path, doubt }) => (doubt ? shown(path) : [])));
  return ({ path, doubt }) => {
    if (skipped.has(path)) return "skipped";
    return (doubt || doubted.has(path)) && !pickAll && !picked.has(path) ? "flagged" : undefined;
  };
}

/** Gives one row to each file. What needs attention comes first, and ticking a file does not move it. */
function summary({ files: all }: Reversal<Source>): Pick<UndoPlan, "files" | "more" | "writes" | "conflicts" | "left"> {
  const rank = ({ action, reason, doubt }: UndoFile) => (reason ? 0 : action === "none" ? 3 : doubt ? 1 : 2);
  const byPath = new Map<string, UndoFile>();
  for (const file of all) {
    const other = byPath.get(file.path);
    // Of equals, the turn that is taken back last says what becomes of the file.
    if (!other || rank(file) <= rank(other)) byPath.set(file.path, file);
  }
  const rows = [...byPath.values()].sort((a, b) => rank(a) - rank(b) || (a.path < b.path ? -1 : 1));
  // A command that made thousands of files must not crowd out those that would be written.
  const isDoubted = (file: UndoFile) => Number(rank(file) === 1);
  const listed = new Set(rows.toSorted((a, b) => isDoubted(a) - isDoubted(b)).slice(0, CHANGE_LIMITS.listedFiles));
  const count = (...actions: UndoFile["action"][]) => rows.filter(({ action }) => actions.includes(action)).length;
  return {
    files: rows.filter((file) => listed.has(file)),
    more: rows.length - listed.size,
    writes: new Set(all.filter(isWritten).map(({ path }) => path)).size,
    conflicts: count("conflict"),
    left: count("flagged", "skipped"),
  };
}

export function requireAsPreviewed({ digest }: UndoPlan, expect: string | undefined): void {
  if (expect === undefined || expect === digest) return;
  throw new Refusal("conflict", "Files have changed since the preview, so nothing was touched. Look at it again.");
}
