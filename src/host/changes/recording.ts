import { type Call, cameAfter, doubtAbout, isPersons, join, MODES } from "../../core/attribution.ts";
import type { ChangeLog } from "../../journal/change-log.ts";
import { Disk } from "../../workspace/disk.ts";
import { parentsOf, shown } from "../../workspace/git.ts";
import type { Snapshot } from "../../workspace/snapshots.ts";
import type { FolderHistory, Observer } from "./folder-history.ts";
import { CLOCK_SLACK_MS, shellPath } from "./running-call.ts";

type Setting = {
  chat: string;
  history: FolderHistory;
  log: ChangeLog;
  /** The changes go under this prompt. A terminal's is known only once its transcript has been read. */
  prompt(): { id: string; title: string } | undefined;
  /** Whether the agent tells of each call before it makes it. */
  isWatched: boolean;
  /** It began under an earlier host. */
  isResumed: boolean;
  /** False once the chat is deleted or the host has closed. */
  mayWrite(): boolean;
};

/** Turns a folder's snapshots into the changes of one turn. */
export class Recording implements Observer {
  readonly isWatched: boolean;
  readonly #setting: Setting;
  #hasBaseline: boolean;
  /** Until a call has run, nothing that changes can be the turn's. */
  #hasRun: boolean;
  #isBlind: boolean;
  #isIncomplete = false;
  #hasFailed = false;
  #endedAt = Number.POSITIVE_INFINITY;
  /** The prompts whose rows are open, and whether each says that it is incomplete. */
  readonly #written = new Map<string, { title: string; incomplete: boolean }>();

  constructor(setting: Setting) {
    this.#setting = setting;
    this.isWatched = setting.isWatched;
    this.#hasBaseline = setting.isResumed;
    this.#hasRun = setting.isResumed || !setting.isWatched;
    this.#isBlind = setting.isResumed;
    setting.history.join(this);
  }

  /** A folder that could not be recorded is not tried again for each call. */
  async mark(): Promise<void> {
    if (!this.#hasFailed) await this.#setting.history.mark();
  }

  markSoon(): void {
    if (!this.#hasFailed) this.#setting.history.markSoon();
  }

  /** Ahead of a call. One that changes just `file` needs no more than that file's present version. */
  async prepare(file: string | undefined): Promise<void> {
    const isUnderWay = this.#hasBaseline && this.#hasRun && !this.#isBlind;
    if (!(file && isUnderWay && (await this.#setting.history.isCurrent(file)))) await this.mark();
  }

  async begin(): Promise<void> {
    if (!this.#hasBaseline) await this.mark();
  }

  /** A call ran, or may have, that did not wait for its snapshot. */
  unannounced(mayHaveChanged: boolean): void {
    this.#isIncomplete ||= mayHaveChanged && !this.#hasBaseline;
    this.#hasRun = true;
    this.#isBlind = true;
  }

  callEnded(): void {
    this.#hasRun = true;
  }

  async finish(): Promise<void> {
    const { chat, history, log, mayWrite } = this.#setting;
    this.#endedAt = Date.now();
    if (this.#hasRun) await this.mark();
    history.leave(this);
    if (!mayWrite()) return;
    const incomplete = this.#isIncomplete || (this.#hasFailed && this.#hasRun);
    if (incomplete) this.#openRow();
    for (const [turn, { title }] of this.#written) log.writeTurn(chat, turn, { title, open: false, incomplete });
  }

  observe({ changes, switchedBranch, timesOf }: Snapshot, calls: (Call & { chat: string })[]): void {
    const { chat, history, log, isWatched, mayWrite } = this.#setting;
    if (!mayWrite() || this.#hasFailed) return;
    const own = calls.filter((call) => call.chat === chat);
    const others = calls.filter((call) => call.chat !== chat);
    const fileOf = (path: string) => `${shellPath(history.cwd)}/${shown(path)}`;
    const gone = changes.filter(({ before, after }) => !after && before?.mode !== MODES.notKept);
    const removed = new Map(gone.map(({ path }) => [fileOf(path), path]));
    const interval = { own, others, unwatched: this.#isBlind || !isWatched, switchedBranch, removed };
    // A call that has changed nothing yet may still turn out to wait for a person.
    this.#hasRun ||= own.length > 0 && changes.length > 0;
    const counts = this.#hasBaseline && this.#hasRun;
    this.#hasBaseline = true;
    this.#isBlind = false;
    const turn = this.#openRow();
    if (!turn || !counts || !changes.length) return;
    const disk = new Disk(history.cwd);
    const startedAt = Math.min(...own.map((call) => call.startedAt ?? Number.POSITIVE_INFINITY)) - CLOCK_SLACK_MS;
    const isNew = (folder: string) => (disk.stat(folder)?.birthtimeMs ?? 0) >= startedAt;
    // A renamed folder keeps its time of birth, and its old name is gone.
    const wasRenamed = (folder: string, path: string, from: string) => {
      const rest = path.slice(folder.length);
      return from.endsWith(rest) && !disk.stat(from.slice(0, -rest.length));
    };
    const joined = changes.flatMap((change) => {
      const times = timesOf(change.path);
      if (cameAfter(this.#endedAt, change, interval, times) || isPersons(change, interval)) return [];
      const verdict = doubtAbout(change, fileOf(change.path), interval, times.changedAt);
      const isMade = (folder: string) =>
        isNew(folder) || (!!verdict.movedFrom && wasRenamed(folder, change.path, verdict.movedFrom));
      const step = {
        ...change,
        ...verdict,
        newFolder: change.before ? undefined : parentsOf(change.path).find(isMade),
      };
      return { turn, change: join(log.file(chat, turn, change.path), step, "unwatched") };
    });
    log.writeFiles(chat, joined, false);
  }

  missed(): void {
    this.#hasFailed = true;
  }

  #openRow(): string | undefined {
    const { chat, log, prompt } = this.#setting;
    const { id, title = "" } = prompt() ?? {};
    const incomplete = this.#isIncomplete;
    if (!id || this.#written.get(id)?.incomplete === incomplete) return id;
    log.writeTurn(chat, id, { title, open: true, incomplete });
    this.#written.set(id, { title, incomplete });
    return id;
  }
}
