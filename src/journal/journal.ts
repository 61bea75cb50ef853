import { statSync } from "node:fs";
import { isAtRest } from "../core/chat/activity.ts";
import { terminalOf } from "../core/chat/owner.ts";
import type { ChatState } from "../core/chat/state.ts";
import type { Step } from "../core/chat/transition.ts";
import { witnessFound, witnessLive } from "../core/ledger.ts";
import type { DatedItem, Item, ItemBody } from "../protocol/item.ts";
import type { ProjectRecord, WorkspaceRecord } from "../protocol/workspace.ts";
import { Alarms } from "./alarms.ts";
import { AttachmentOwners } from "./attachment-owners.ts";
import { ChangeLog } from "./change-log.ts";
import { Database } from "./database.ts";
import { DeviceTable } from "./devices.ts";
import { backupOf } from "./format.ts";
import { HostIdentity } from "./host-identity.ts";
import { Ledger } from "./ledger.ts";
import { MIGRATIONS } from "./migrations.ts";
import { NotificationStateTable } from "./notification-state.ts";
import { OwnCommandLog } from "./own-commands.ts";
import { ProjectRuleTable } from "./project-rules.ts";
import { FolderRecords } from "./records.ts";
import { ScheduleTable } from "./schedules.ts";
import { Search } from "./search.ts";
import { SearchIndex } from "./search-index.ts";
import { Timeline } from "./timeline.ts";

/** Replaces an item's embedded images with attachments, so that no row holds their bytes. */
type StoreImages = <Body extends ItemBody>(item: Body) => Body;

/** A chat as of its commit number `seq`. */
export type StoredChat = { state: ChatState; seq: number };

/** Proof that the command with this key has been carried out, and the id that it produced. */
export type Receipt = { key: string; result: string };

/** A rewrite holds the host up for about 7 ms a megabyte, so that of a larger journal waits until it stops. */
const REWRITE_AT_ONCE_BYTES = 32_000_000;

/** Everything that the host stores. */
export class Journal {
  readonly #file: string;
  readonly #db: Database;
  readonly timeline: Timeline;
  readonly alarms: Alarms;
  readonly workspaces: FolderRecords<WorkspaceRecord>;
  readonly projects: FolderRecords<ProjectRecord>;
  readonly ledger: Ledger;
  readonly search: Search;
  readonly index: SearchIndex;
  readonly keys: HostIdentity;
  readonly devices: DeviceTable;
  readonly news: NotificationStateTable;
  readonly attachments: AttachmentOwners;
  readonly schedules: ScheduleTable;
  readonly changes: ChangeLog;
  readonly ownCommands: OwnCommandLog;
  readonly projectRules: ProjectRuleTable;

  readonly #storeImages: StoreImages;

  constructor(file: string, storeImages: StoreImages = (item) => item) {
    this.#storeImages = storeImages;
    this.#file = file;
    this.#db = new Database(file);
    this.search = new Search(this.#db);
    this.index = new SearchIndex(this.#db);
    this.timeline = new Timeline(this.#db, this.index);
    this.alarms = new Alarms(this.#db);
    this.workspaces = new FolderRecords(this.#db, "workspaces");
    this.projects = new FolderRecords(this.#db, "projects");
    this.ledger = new Ledger(this.#db);
    this.keys = new HostIdentity(this.#db);
    this.devices = new DeviceTable(this.#db);
    this.news = new NotificationStateTable(this.#db);
    this.attachments = new AttachmentOwners(this.#db);
    this.schedules = new ScheduleTable(this.#db, this.attachments);
    this.changes = new ChangeLog(this.#db);
    this.ownCommands = new OwnCommandLog(this.#db);
    this.projectRules = new ProjectRuleTable(this.#db);
  }

  /** Writes a step and its receipt together or not at all, and returns its items as subscribers get them. */
  commit(before: StoredChat | undefined, step: Step, now: number, receipt?: Receipt): { seq: number; items: Item[] } {
    const { state } = step;
    const seq = (before?.seq ?? 0) + 1;
    const write = () => {
      if (state === before?.state) this.#db.run("UPDATE chats SET seq = ? WHERE id = ?", seq, state.id);
      else this.#writeState(state, seq);
      if (state.queue !== before?.state.queue || state.later !== before.state.later) this.#writeQueue(step);
      if (receipt) {
        this.#db.run("INSERT INTO receipts VALUES (?, ?, ?)", JSON.stringify(receipt.key), state.id, receipt.result);
      }
      if (!before) this.#db.run("DELETE FROM discarded_chats WHERE id = ?", state.id);
      else if (state.agentSessionId !== before.state.agentSessionId) {
        // A terminal UI may have picked a session that was there before.
        this.claimSession(state.agentSessionId, !terminalOf(before.state) && !terminalOf(state));
      }
      const witness = witnessLive(state);
      if (before && witness && witness.mode !== witnessLive(before.state)?.mode) {
        this.ledger.modeChanged(state.id, witness.mode);
      }
      const dated = step.items.map((item) => ({ ...this.#storeImages(item), at: now }));
      this.attachments.claim(state.id, dated);
      const items = this.timeline.write(state.id, seq, dated, "later");
      for (const item of items) this.ledger.record(state.id, item, now, witness);
      if (!before && state.forkedFrom) this.ledger.inherit(state.id, state.forkedFrom.chat);
      if (step.rearrange) {
        for (const change of step.rearrange) this.timeline.rearrange(state.id, change);
        this.#db.run("UPDATE chats SET rearranged = ? WHERE id = ?", seq, state.id);
      }
      return { seq, items };
    };

    return this.#db.transaction(write, !before || receipt !== undefined || mustReachDisk(before.state, state));
  }

  #writeState(state: ChatState, seq: number): void {
    this.#db.run(
      `INSERT INTO chats (id, seq, active, state) VALUES (?1, ?2, ?3, ?4)
       ON CONFLICT DO UPDATE SET seq = ?2, active = ?3, state = ?4`,
      ...[state.id, seq, Number(!isAtRest(state)), JSON.stringify(state)],
    );
    this.alarms.write(state);
  }

  #writeQueue({ state, queued }: Step): void {
    const waiting = [...state.queue, ...(state.later ?? [])];
    this.attachments.claim(state.id, waiting);
    for (const { id, text } of queued) {
      this.#db.run("INSERT OR REPLACE INTO queued_prompts VALUES (?, ?, ?)", state.id, id, JSON.stringify(text));
    }
    this.#db.run(
      "DELETE FROM queued_prompts WHERE chat = ? AND id NOT IN (SELECT value FROM json_each(?))",
      ...[state.id, JSON.stringify(waiting.map(({ id }) => id))],
    );
  }

  /**
   * Adds items from the past, as one commit. A chat that does not exist yet stays invisible until its first `commit`,
   * and is swept away if that never comes.
   */
  append(chat: string, before: StoredChat | undefined, found: DatedItem[]): { seq: number; items: Item[] } {
    const dated = found.map(this.#storeImages);
    const seq = before ? before.seq + 1 : 0;
    return this.#db.transaction(() => {
      if (before) this.#db.run("UPDATE chats SET seq = ? WHERE id = ?", seq, chat);
      else this.#db.run("INSERT OR IGNORE INTO discarded_chats VALUES (?)", chat);
      this.attachments.claim(chat, dated);
      const items = this.timeline.write(chat, seq, dated, "now");
      items.forEach((item, index) => {
        // A row that is written again keeps its first time.
        const { at } = dated[index] ?? item;
        this.ledger.record(chat, item, at, before && witnessFound(before.state, at, Date.now()));
      });
      return { seq, items };
    }, false);
  }

  /** What a subscriber that has seen commit `seq` has missed, or nothing if it has to start afresh. */
  replay(chat: string, seq: number): Item[] | undefined {
    return this.onlyGrewSince(chat, seq) ? this.timeline.changedSince(chat, seq) : undefined;
  }

  /** Whether the chat has been neither rearranged nor deleted since that commit. */
  onlyGrewSince(chat: string, seq: number): boolean {
    return this.#db.get("SELECT 1 FROM chats WHERE id = ? AND ? BETWEEN rearranged AND seq", chat, seq) !== undefined;
  }

  /** The chat is gone at once. `sweep` removes its items. */
  delete(chat: string): void {
    this.#db.transaction(() => {
      this.#db.run("DELETE FROM chats WHERE id = ?", chat);
      this.#db.run("INSERT OR IGNORE INTO discarded_chats VALUES (?)", chat);
    });
  }

  discardedChatIds(): string[] {
    return this.#db.all<{ id: string }>("SELECT id FROM discarded_chats").map(({ id }) => id);
  }

  /** Erases a discarded chat from the file, in short steps. */
  *sweep(chat: string): Generator<void> {
    this.#db.transaction(() => this.attachments.release(chat));
    while (this.#db.transaction(() => this.timeline.removeSome(chat), false)) yield;
    this.#db.transaction(() => this.index.beginCompacting(), false);
    do yield;
    while (this.#db.transaction(() => this.index.compact(), false));
    this.#db.transaction(() => {
      this.#db.run("DELETE FROM discarded_chats WHERE id = ?", chat);
      this.#db.run("INSERT OR IGNORE INTO meta VALUES ('fragments', '')");
    });
    this.#db.checkpoint();
    if (statSync(this.#file).size <= REWRITE_AT_ONCE_BYTES) this.dropFragments();
  }

  /** SQLite zeroes a deleted row, but not the copies that moving it has left in pages. Only a rewrite drops those. */
  dropFragments(): void {
    try {
      if (!this.#db.get("SELECT 1 FROM meta WHERE key = 'fragments'")) return;
      this.#db.run("VACUUM");
      this.#db.run("DELETE FROM meta WHERE key = 'fragments'");
      this.#db.checkpoint();
    } catch {
      // With no room for a copy, it waits for the next occasion.
    }
  }

  claimSession(id: string | null, hasBegun = true): void {
    if (id) this.#db.run("INSERT OR IGNORE INTO own_sessions VALUES (?, ?)", id, Number(hasBegun));
  }

  /** From now on, no chat's deletion takes this session along. */
  keepSession(id: string): void {
    this.#db.run("UPDATE own_sessions SET begun = 0 WHERE id = ?", id);
  }

  hasBegunSession(id: string): boolean {
    return this.#db.get("SELECT 1 FROM own_sessions WHERE id = ? AND begun", id) !== undefined;
  }

  /** Returns the copies that upgrades have made of the journal since that time. */
  backupsSince(time: number): string[] {
    const all = MIGRATIONS.map((_, version) => backupOf(this.#file, version));
    return all.filter((file) => (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) > time);
  }

  isOwnSession(id: string): boolean {
    return this.#db.get("SELECT 1 FROM own_sessions WHERE id = ?", id) !== undefined;
  }

  chat(id: string): StoredChat | undefined {
    const row = this.#db.get<{ seq: number; state: string }>("SELECT seq, state FROM chats WHERE id = ?", id);
    return row && { seq: row.seq, state: JSON.parse(row.state) };
  }

  chats(): ChatState[] {
    return this.#db.all<{ state: string }>("SELECT state FROM chats").map(({ state }) => JSON.parse(state));
  }

  /** Those whose folder's path starts with that text. */
  chatsUnder(path: string): ChatState[] {
    const isUnder = (field: string) => `(state ->> '${field}' BETWEEN ?1 AND ?1 || char(1114111))`;
    const sql = `SELECT state FROM chats WHERE ${isUnder("$.cwd")} OR ${isUnder("$.launchedIn.cwd")}`;
    return this.#db.all<{ state: string }>(sql, path).map(({ state }) => JSON.parse(state));
  }

  /** Returns the chats that this one's agent has started, and those that their agents have. */
  descendantIds(id: string): string[] {
    const sql = "SELECT chats.id FROM chats, json_each(state, '$.ancestors') WHERE value ->> 'id' = ?";
    return this.#db.all<{ id: string }>(sql, id).map((row) => row.id);
  }

  chatFolders(): string[] {
    return this.#db.all<{ cwd: string }>("SELECT DISTINCT state ->> 'cwd' AS cwd FROM chats").map(({ cwd }) => cwd);
  }

  activeChatIds(): string[] {
    return this.#db.all<{ id: string }>("SELECT id FROM chats WHERE active").map(({ id }) => id);
  }

  /** At most two, which is enough to tell whether the prefix is unique. */
  chatIdsStartingWith(prefix: string): string[] {
    const sql = "SELECT id FROM chats WHERE id >= ?1 AND id < ?1 || char(1114111) LIMIT 2";
    return this.#db.all<{ id: string }>(sql, prefix).map(({ id }) => id);
  }

  promptText(chat: string, id: string): string {
    const queued = this.#db.get<{ text: string }>(
      "SELECT text FROM queued_prompts WHERE chat = ? AND id = ?",
      chat,
      id,
    );
    const text = queued ? JSON.parse(queued.text) : this.timeline.get(chat, id)?.text;
    if (text === undefined) throw new Error(`The journal has no prompt ${id}.`);
    return text;
  }

  receipt(key: string): string | undefined {
    return this.#db.get<Receipt>("SELECT result FROM receipts WHERE key = ?", JSON.stringify(key))?.result;
  }

  trustFolder(path: string): void {
    this.#db.transaction(() => this.#db.run("INSERT OR IGNORE INTO trusted_folders VALUES (?)", path));
  }

  isFolderTrusted(path: string): boolean {
    return this.#db.get("SELECT 1 FROM trusted_folders WHERE path = ?", path) !== undefined;
  }

  close(): void {
    this.#db.close();
  }
}

const FROM_OUTPUT = ["usage", "summary", "step"];

/** The agent's transcript has its output and its usage too, and a launch that is lost is only prepared again. */
function mustReachDisk(before: ChatState, after: ChatState): boolean {
  const launches = before.owner.kind === "preparing" && ["preparing", "agent"].includes(after.owner.kind);
  const mayBeLost = launches ? [...FROM_OUTPUT, "owner", "project", "trusted"] : FROM_OUTPUT;
  const fields = Object.keys({ ...before, ...after }) as (keyof ChatState)[];
  return fields.some((field) => !mayBeLost.includes(field) && before[field] !== after[field]);
}
