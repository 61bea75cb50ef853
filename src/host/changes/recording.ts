import {
  type Change,
  CLOCK_SLACK_MS,
  cameAfter,
  cameBefore,
  doubtAbout,
  isPersons,
  join,
  MODES,
  narrowed,
} from "../../core/attribution.ts";
import type { ChangeLog } from "../../journal/change-log.ts";
import { Disk } from "../../workspace/disk.ts";
import { parentsOf, shown } from "../../workspace/git.ts";
import type { FolderHistory, Observation, Observer, RunningCall } from "./folder-history.ts";
import { shellPath } from "./running-call.ts";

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
  readonly #joinedOrder = performance.now();
  #snapshotOrder = 0;
  /** The turn's calls so far. A snapshot that began after a call's `order` has all that was saved before that call. */
  readonly #calls: { call: RunningCall; order: number }[] = [];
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

  /**
   * Whether a call has to wait for a snapshot. One that may change any file does until the turn has a snapshot from its
   * first call or later, so that what a person saved before that call can be brought back.
   */
  needsSnapshot({ watched, isConfined }: RunningCall): boolean {
    if (!this.#hasBaseline || this.#isBlind || !watched || this.#setting.history.isSnapshotDue) return !this.#hasFailed;
    return !isConfined && !this.#calls.some(({ call, order }) => !call.isCancelled && order <= this.#snapshotOrder);
  }

  callBegan(call: RunningCall, followsSnapshot: boolean): void {
    this.#calls.push({ call, order: followsSnapshot ? 0 : performance.now() });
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

  observe({ changes, order, calls, circumstancesOf }: Observation): void {
    const { chat, history, log, isWatched, isResumed, mayWrite } = this.#setting;
    // A snapshot that was under way may lack the last turn's end.
    if (!mayWrite() || this.#hasFailed || (!this.#hasBaseline && order < this.#joinedOrder)) return;
    const fileOf = (path: string) => `${shellPath(history.cwd)}/${shown(path)}`;
    const gone = changes.filter(({ before, after }) => !after && before?.mode !== MODES.notKept);
    const removed = new Map(gone.map(({ path }) => [fileOf(path), path]));
    const unwatched = this.#isBlind || !isWatched;
    // A call that has changed nothing yet may still turn out to wait for a person.
    this.#hasRun ||= calls.some((call) => call.chat === chat) && changes.length > 0;
    const counts = this.#hasBaseline && this.#hasRun;
    this.#hasBaseline = true;
    this.#isBlind = false;
    this.#snapshotOrder = order;
    const turn = this.#openRow();
    if (!turn || !counts || !changes.length) return;
    const disk = new Disk(history.cwd);
    const first = isResumed ? undefined : this.#calls.find(({ call }) => !call.isCancelled)?.call;
    // A renamed folder keeps its time of birth, and its old name is gone.
    const wasRenamed = (folder: string, path: string, from: string) => {
      const rest = path.slice(folder.length);
      return from.endsWith(rest) && !disk.stat(from.slice(0, -rest.length));
    };
    const joined = new Map<string, Change>();
    for (const change of changes) {
      const { path } = change;
      const { calls, times, since, switchedBranch } = circumstancesOf(change);
      const [own, others] = [calls.filter((call) => call.chat === chat), calls.filter((call) => call.chat !== chat)];
      const whole = { own, others, unwatched, switchedBranch, removed };
      const earlier = joined.get(path) ?? log.file(chat, turn, path);
      const isOutside =
        cameAfter(this.#endedAt, change, whole, times) ||
        (!earlier && first && cameBefore(first, change, whole, times));
      if (isOutside || isPersons(change, whole)) continue;
      const interval = narrowed(whole, change, times, since);
      const verdict = doubtAbout(change, fileOf(path), interval, interval === whole ? times.changedAt : 0);
      // A file's clock lags, so one that was made as the last snapshot began can look older than that.
      if (verdict.doubt === "existed" && !interval.own.length && times.bornAt >= since - CLOCK_SLACK_MS)
        verdict.doubt = "between";
      const startedAt = Math.min(...interval.own.map((call) => call.startedAt ?? Number.POSITIVE_INFINITY));
      const isMade = (folder: string) =>
        (disk.stat(folder)?.birthtimeMs ?? 0) >= startedAt - CLOCK_SLACK_MS ||
        (!!verdict.movedFrom && wasRenamed(folder, path, verdict.movedFrom));
      const newFolder = change.before ? undefined : parentsOf(path).find(isMade);
      joined.set(path, join(earlier, { ...change, ...verdict, newFolder }, "unwatched"));
    }
    log.writeFiles(
      chat,
      [...joined.values()].map((change) => ({ turn, change })),
      false,
    );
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
