import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { launchPlace } from "../../core/chat/launch-spec.ts";
import type { Journal } from "../../journal/journal.ts";
import { CHANGE_LIMITS, type Changes, type DiffSummary, type Doubt, type UndoPlan } from "../../protocol/changes.ts";
import { writeValues } from "../../protocol/json-stream.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Actor } from "../../protocol/request.ts";
import type { Stream } from "../../protocol/stream.ts";
import { contains } from "../../workspace/containment.ts";
import { shown } from "../../workspace/git.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import type { Histories } from "./histories.ts";
import { Review, requireAsPreviewed, type UndoChoice } from "./review.ts";
import { beyondSnapshots, editedFiles } from "./unrecorded-edits.ts";

/** A file outside the chat's present folder is named by its full path, which begins with `prefix`. */
type Part = { review: Review; folder: string; prefix: string };

/** Joins the reviews of all the folders that a chat's agent has worked in. Nearly every chat has just one. */
export class ChatReview {
  readonly #chat: LiveChat;
  readonly #histories: Histories;
  readonly #journal: Journal;
  readonly #current: Part;
  readonly #parts: Part[];

  constructor(chat: LiveChat, journal: Journal, histories: Histories) {
    const { id, cwd } = chat.state;
    const partOf = (folder: string) => ({
      folder,
      review: new Review(chat, journal, histories, folder),
      prefix: folder === cwd ? "" : folder + sep,
    });
    const folders = new Set([launchPlace(chat.state).cwd, ...journal.changes.enteredFolders(id)]);
    folders.delete(cwd);
    this.#chat = chat;
    this.#histories = histories;
    this.#journal = journal;
    this.#current = partOf(cwd);
    this.#parts = [this.#current, ...[...folders].map(partOf)];
  }

  async settled(): Promise<this> {
    await Promise.all(this.#parts.map(({ review }) => review.settled()));
    return this;
  }

  async list(item: string | undefined): Promise<Changes> {
    const { lists, summary } = await this.#lists(item, CHANGE_LIMITS.listedFiles);
    return { files: lists.flatMap((list) => named(list.part, list).files), ...summary };
  }

  /** Returns why each change in the chat's present folder may be someone else's, by its path. */
  async doubts(item: string | undefined): Promise<Map<string, Doubt | undefined>> {
    const { changes } = await this.#current.review.standing(item);
    return new Map(changes.map(({ path, doubt }) => [shown(path), doubt]));
  }

  /** Answers once the files are known, and goes on to write them all. */
  async diff(item: string | undefined, patches: boolean, stream: Stream): Promise<DiffSummary> {
    const { lists, summary } = await this.#lists(item, Number.POSITIVE_INFINITY);
    async function* batches() {
      for (const { part, diffs } of lists) for await (const files of diffs(patches)) yield named(part, { files }).files;
    }
    void writeValues(stream, batches());
    return summary;
  }

  async #lists(item: string | undefined, mostFiles: number) {
    // What was changed in a worktree that has been removed no longer stands.
    const parts = this.#parts.filter((part) => item !== undefined || part === this.#current || existsSync(part.folder));
    const lists = await Promise.all(
      parts.map(async (part) => ({ part, ...(await part.review.list(item, mostFiles)) })),
    );
    const summary: DiffSummary = {
      more: lists.reduce((sum, { more }) => sum + more, 0),
      incomplete: lists.some(({ incomplete }) => incomplete),
      unavailable: lists.some(({ files }) => files.length) ? undefined : lists[0]?.unavailable,
    };
    return { lists, summary };
  }

  patch(item: string | undefined, path: string, from = path) {
    const { review, prefix } = this.#partWith(path);
    return review.patch(item, path.slice(prefix.length), from.slice(prefix.length));
  }

  text(item: string | undefined, path: string) {
    const { review, prefix } = this.#partWith(path);
    return review.text(item, path.slice(prefix.length));
  }

  picture(item: string | undefined, path: string, side: "before" | "after") {
    const { review, prefix } = this.#partWith(path);
    return review.picture(item, path.slice(prefix.length), side);
  }

  async preview(choice: UndoChoice): Promise<UndoPlan> {
    return this.#withUnrecorded(joined(await Promise.all(this.#split(choice).map(previewOf))), choice);
  }

  async requireUnchanged(choice: UndoChoice, expect: string): Promise<void> {
    requireAsPreviewed(await this.preview(choice), expect);
  }

  /** With `expect`, no folder is touched unless all of them are as the preview showed. */
  async reverse(choice: UndoChoice, expect: string | undefined, by: Actor): Promise<UndoPlan> {
    const shares = this.#split(choice);
    const plans = shares.length > 1 ? await Promise.all(shares.map(previewOf)) : [];
    if (plans.length) requireAsPreviewed(joined(plans), expect);
    const done: UndoPlan[] = [];
    for (const [index, share] of shares.entries()) {
      done.push(named(share, await share.review.reverse(share.choice, plans[index]?.digest ?? expect, by)));
    }
    return this.#withUnrecorded(joined(done), choice);
  }

  /** Names the edits that undo can't reach, which a person would otherwise take for undone. */
  async #withUnrecorded(plan: UndoPlan, { onward, redo }: UndoChoice): Promise<UndoPlan> {
    if (redo) return plan;
    const { state } = this.#chat;
    const listed = new Set(plan.files.map(({ path }) => resolve(state.cwd, path)));
    const edited = editedFiles(this.#journal.timeline, state, plan.turn, onward).filter((file) => !listed.has(file));
    const folders = this.#parts.map(({ folder }) => folder);
    const beyond = await beyondSnapshots(edited, folders, this.#histories.env);
    const unrecorded = beyond.map((file) => (contains(state.cwd, file) ? relative(state.cwd, file) : file));
    return unrecorded.length ? { ...plan, unrecorded } : plan;
  }

  /** Gives each folder that the choice reaches its own share of it. */
  #split(choice: UndoChoice): (Part & { choice: UndoChoice })[] {
    if (this.#parts.length === 1) return [{ ...this.#current, choice }];
    const turns = this.#journal.changes.turnsAnywhere(this.#chat.state.id);
    const turn = choice.turn ?? turns.findLast(({ files, undone }) => (choice.redo ? undone : files))?.turn;
    const reached = this.#parts.filter(({ review }) => turn !== undefined && review.hasChanges(turn, choice.onward));
    const present = reached.filter(({ folder }) => existsSync(folder));
    const parts = present.length ? present : [reached[0] ?? this.#current];
    const stray = [choice.pick ?? [], choice.skip ?? []].flat().find((path) => !parts.includes(this.#partWith(path)));
    if (stray) throw new Refusal("not-found", `${stray} is not among the files of that turn.`);
    return parts.map((part) => {
      const own = (paths?: string[]) =>
        paths?.filter((path) => this.#partWith(path) === part).map((path) => path.slice(part.prefix.length));
      return { ...part, choice: { ...choice, turn, pick: own(choice.pick), skip: own(choice.skip) } };
    });
  }

  /** One folder may lie inside another, so the longest prefix wins. */
  #partWith(path: string): Part {
    const isCloser = (part: Part, best: Part) =>
      path.startsWith(part.prefix) && part.prefix.length > best.prefix.length;
    return this.#parts.reduce((best, part) => (isCloser(part, best) ? part : best));
  }
}

async function previewOf(share: Part & { choice: UndoChoice }): Promise<UndoPlan> {
  return named(share, await share.review.preview(share.choice));
}

function named<List extends { files: { path: string; from?: string }[] }>({ prefix }: Part, list: List): List {
  if (!prefix) return list;
  const files = list.files.map((file) => ({
    ...file,
    path: prefix + file.path,
    from: file.from && prefix + file.from,
  }));
  return { ...list, files };
}

function joined(plans: UndoPlan[]): UndoPlan {
  return plans.reduce((all, plan) => ({
    turn: all.turn,
    title: all.title,
    files: [...all.files, ...plan.files],
    more: all.more + plan.more,
    writes: all.writes + plan.writes,
    conflicts: all.conflicts + plan.conflicts,
    left: all.left + plan.left,
    incomplete: all.incomplete || plan.incomplete,
    digest: createHash("sha256").update(`${all.digest} ${plan.digest}`).digest("hex"),
  }));
}
