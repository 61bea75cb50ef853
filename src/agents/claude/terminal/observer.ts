import { setTimeout as pause } from "node:timers/promises";
import pLimit from "p-limit";
import { cappedAt, isWider, narrower } from "../../../core/modes.ts";
import type { Mode } from "../../../protocol/mode.ts";
import type { Answer } from "../../../protocol/request.ts";
import type { Environment } from "../../agent.ts";
import { type Fields, listOf, textOf } from "../../fields.ts";
import type { Alignment, Departure, TerminalLaunch, TerminalNews, TerminalObserver } from "../../terminal.ts";
import type { Confinement } from "../confinement.ts";
import { configFolder } from "../environment.ts";
import { findTranscript } from "../sessions/files.ts";
import { lastMode } from "../sessions/sessions.ts";
import { readNote } from "../sessions/terminals.ts";
import { storedTodos } from "../transcripts.ts";
import { modeFrom } from "../translate/modes.ts";
import { overriddenInPlan } from "../translate/rules.ts";
import { categoryOf } from "../translate/tools.ts";
import { Dialogs } from "./dialogs.ts";
import { DRAFT, Draft } from "./draft.ts";
import { lastEffort } from "./effort.ts";
import { guard } from "./guard.ts";
import type { HookCall, HookListener } from "./hook-listener.ts";
import { PASSED_DOWN } from "./mod.ts";
import { readModNote, takeModeNote } from "./mod-notes.ts";
import { StandIn } from "./stand-in.ts";

const POLL_EVERY_MS = 100;
/** The transcript trails the UI, and a prompt that was queued there follows its turn after a short gap. */
const POLLS_UNTIL_IDLE = 3;
const DRAFT_MS = 2_000;
const START_MS = 3_000;
const MOVING = { decision: "block", reason: "This chat is moving. Send that again in a moment." };

type Context = {
  env: Environment;
  launch: TerminalLaunch;
  /** It is unknown while the person picks one. */
  session: string | undefined;
  observed: boolean;
  canSkip: boolean;
  allowRules: string[];
  /** This is set if the process was started for Sandbox, which it can't enter later. */
  confinement: Confinement | undefined;
  changed(): void;
  listener: HookListener;
};

/** Works out what one process of the terminal UI is doing, from its hooks and from the note that it keeps of itself. */
export class Observer implements TerminalObserver {
  readonly ready: Promise<void>;
  cwd: string;
  departure: Departure | undefined;
  readonly #context: Context;
  readonly #dialogs: Dialogs;
  readonly #draft: Draft;
  readonly #standIn = new StandIn((id, answer) => this.#dialogs.answerHidden(id, answer));
  #sessions: string[] = [];
  /** This holds the session that the process has open, and how long its transcript was when it opened it. */
  #current: { id: string; size: number } | undefined;
  readonly #entering = pLimit(1);
  #told: Pick<TerminalNews, "mode" | "model" | "effort" | "todos" | "addedFolders"> = {};
  #mode: Mode;
  #chat: Alignment;
  /** This holds every rule that the process has been given. It can't be made to drop one. */
  readonly #rulesGiven: Set<string>;
  readonly #subagentModes = new Map<unknown, Mode>();
  /** The UI's Accept edits stands for Sandbox. */
  #meansSandbox: boolean;
  #hasHooks = false;
  #usedSkill = false;
  #busy = false;
  #idleLooks = 0;
  #hasBackground = false;
  #isEnding = false;
  #unsent: TerminalNews["unsent"];
  #costUsd = 0;
  /** The person left for another conversation in this mode, if the mod has told it. */
  #departedIn: Mode | undefined;
  /** The mod starts about when the first session does, unless a policy keeps it out. */
  #modDueAt = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(context: Context) {
    const { cwd, mode, rules, sessionId, draft } = context.launch;
    this.#context = context;
    this.cwd = cwd;
    this.#mode = mode.mode;
    this.#meansSandbox = context.confinement !== undefined;
    this.#chat = { pendingMode: null, rules, timeLimits: mode.timeLimits ?? [] };
    this.#rulesGiven = new Set(rules);
    this.#dialogs = new Dialogs(context.changed);
    this.#draft = new Draft(draft);
    this.ready = sessionId ? this.#open(sessionId) : Promise.resolve();
  }

  get draft(): string {
    return this.#draft.text;
  }

  started(pid: number): void {
    this.#timer = setInterval(() => this.#look(pid), POLL_EVERY_MS);
  }

  news(): ReturnType<TerminalObserver["news"]> {
    const told = this.#told;
    const { open: requests, settled } = this.#dialogs;
    return {
      ...told,
      observed: this.#context.observed,
      busy: this.#busy,
      unsent: this.#unsent,
      costUsd: this.#costUsd,
      sessions: this.#sessions,
      requests,
      settled,
      delivered: () => {
        if (this.#told === told) this.#told = {};
        this.#dialogs.settled = this.#dialogs.settled.slice(settled.length);
      },
    };
  }

  answer(requestId: string, answer: Answer): void {
    const kind = this.#dialogs.open.find(({ request }) => request.id === requestId)?.request.kind;
    const wanted = (kind === "plan" && answer.type === "allow" && answer.mode) || this.#pendingMode() || undefined;
    // A process that was not started for Full access would silently fall back to Ask.
    const { canSkip, confinement } = this.#context;
    const isOutOfReach = (wanted === "full" && !canSkip) || (wanted === "sandbox" && !confinement);
    if (!isOutOfReach) this.#aimAt(wanted);
    this.#dialogs.answer(requestId, answer, isOutOfReach ? (kind === "plan" ? "edits" : undefined) : wanted);
  }

  align(chat: Alignment): void {
    this.#chat = chat;
    for (const rule of chat.rules) this.#rulesGiven.add(rule);
    this.#aimAt(this.#pendingMode());
  }

  /** Between Accept edits and Sandbox the UI itself has nothing to switch, so the change is made here. */
  #aimAt(wanted: Mode | null | undefined): void {
    if (!this.#context.confinement || (wanted !== "edits" && wanted !== "sandbox")) return;
    this.#meansSandbox = wanted === "sandbox";
    if (this.#mode === wanted || (this.#mode !== "edits" && this.#mode !== "sandbox")) return;
    this.#mode = wanted;
    this.#told = { ...this.#told, mode: wanted };
    this.#context.changed();
  }

  #meant<Shown extends Mode | undefined>(shown: Shown): Shown | "sandbox" {
    return shown === "edits" && this.#meansSandbox ? "sandbox" : shown;
  }

  #pendingMode(): Mode | null {
    const { pendingMode, timeLimits } = this.#chat;
    const left = cappedAt(pendingMode ?? this.#mode, timeLimits, Date.now());
    return pendingMode || left !== this.#mode ? left : null;
  }

  async beforeEnd(): Promise<void> {
    this.#isEnding = true;
    // The UI takes keys before its session has started, and until then may write no mode as it leaves.
    const deadline = Date.now() + START_MS;
    while (!this.#sessions.length && !this.departure && Date.now() < deadline) await pause(POLL_EVERY_MS);
    while (!this.#standIn.hasBeenHeard && Date.now() < this.#modDueAt) await pause(POLL_EVERY_MS);
    if (this.#standIn.dismiss()) await Promise.race([this.#draft.told(), pause(DRAFT_MS, undefined, { ref: false })]);
  }

  async finish(killed: boolean): ReturnType<TerminalObserver["finish"]> {
    clearInterval(this.#timer);
    this.#isEnding = true;
    await this.#entering(() => this.#readEffort());
    this.#readModNotes();
    const last = await this.#lastMode(killed).finally(this.#context.listener.close);
    return { ...last, ...(last.recorded && { recorded: this.#meant(last.recorded) }), background: this.#hasBackground };
  }

  async #lastMode(killed: boolean): Promise<{ recorded?: Mode; exact: boolean }> {
    // What the UI did after that belongs to the other conversation, whose Plan it takes up.
    if (this.#departedIn) return { recorded: this.#departedIn, exact: true };
    // It never opened this chat's session.
    if (!this.#sessions.length && (this.departure || !this.#current)) return { exact: true };
    if (this.departure) return { exact: false };
    const left = await takeModeNote(this.#context.listener.folder, "left");
    const changed = killed ? await takeModeNote(this.#context.listener.folder, "changed") : undefined;
    // One that is slow to exit is killed after its session has ended, when its mode could no longer change.
    if (changed && changed !== left) return { recorded: changed, exact: false };
    if (left) return { recorded: left, exact: true };
    const transcript = await this.#transcript();
    const opened = this.#current?.size ?? 0;
    if (!transcript || transcript.size === opened) return { exact: false };
    // As it leaves, it writes its mode unless that is the last that any terminal wrote, even long ago.
    const recorded = await (killed ? lastMode(transcript, opened) : lastMode(transcript, 0, ["permission-mode"]));
    return { recorded, exact: !killed };
  }

  take(call: HookCall): void {
    const { input } = call;
    const event = input.hook_event_name;
    if (event === DRAFT) {
      this.#draft.take(call);
      return;
    }
    if (input[PASSED_DOWN]) {
      call.reply({});
      return;
    }
    if (this.#standIn.take(call)) return;
    this.#hasHooks = true;
    this.#hearMode(input);
    if (event === "PermissionRequest") void this.#dialogs.ask(call, textOf(input.cwd) || this.cwd);
    else if (event === "SessionStart") {
      this.#modDueAt ||= Date.now() + START_MS;
      if (!this.#sessions.length) this.cwd = textOf(input.cwd) || this.cwd;
      void this.#enter(textOf(input.session_id), textOf(input.source)).then(() => call.reply({}));
    } else call.reply(this.#hear(event, input) ?? {});
    this.#context.changed();
  }

  #hear(event: unknown, input: Fields): object | undefined {
    switch (event) {
      case "UserPromptSubmit":
        if (this.#isEnding || this.departure) return MOVING;
        this.#draft.text = "";
        this.#busy = true;
        this.#idleLooks = 0;
        break;
      case "UserPromptExpansion":
        this.#usedSkill = true;
        break;
      case "PreSkillShellCommand":
        this.#usedSkill = true;
        return this.#guard(input);
      case "PreToolUse":
        this.#dialogs.begin(input);
        this.#usedSkill ||= input.tool_name === "Skill";
        return this.#guard(input);
      case "PostToolUse":
      case "PostToolUseFailure":
        this.#dialogs.ran(input, this.#meansSandbox);
        if (categoryOf(textOf(input.tool_name)) === "todo") void this.#readTodos(textOf(input.session_id));
        break;
      case "PostToolBatch":
        this.#dialogs.over(listOf(input.tool_calls).map((call) => textOf(call.tool_use_id)));
        break;
      case "Stop":
      case "Interrupt":
        this.#dialogs.endTurn(input.reason === "permission_denied");
        break;
      case "PostModelSwitch":
        if (input.source !== "command" && input.source !== "picker") break;
        this.#told = { ...this.#told, model: textOf(input.requested_model) || "default" };
        break;
      case "DirectoryAdded":
        if (input.source !== "slash_command") break;
        this.#told = { ...this.#told, addedFolders: [...(this.#told.addedFolders ?? []), textOf(input.directory)] };
        break;
    }
    return undefined;
  }

  #hearMode({ permission_mode, agent_id }: Fields): void {
    if (permission_mode === undefined || this.departure) return;
    const mode = modeFrom(permission_mode, this.#meansSandbox) ?? "ask";
    if (agent_id !== undefined) {
      const before = this.#subagentModes.get(agent_id);
      this.#subagentModes.set(agent_id, mode);
      // A subagent may have a mode of its own. But one that began no wider than Ask widens only when the UI does.
      if (!before || isWider(before, "ask") || !isWider(mode, "ask")) return;
    }
    this.#mode = mode;
    this.#told = { ...this.#told, mode };
  }

  #guard(input: Fields): object {
    const { env, canSkip, allowRules, confinement } = this.#context;
    this.#aimAt(this.#pendingMode());
    const { pendingMode, timeLimits } = this.#chat;
    const toolOf = (rule: string) => rule.replace(/\(.*/s, "");
    const rules = [...this.#rulesGiven];
    const revoked = rules.filter((rule) => !this.#chat.rules.includes(rule)).map(toolOf);
    // The chat's own rules can't be lifted in a running terminal, and a skill brings rules that nobody can list.
    const loose = [...overriddenInPlan(allowRules), ...rules.map(toolOf)];
    const looseInPlan = canSkip || this.#usedSkill ? "all" : loose;
    return guard(input, {
      configFolder: configFolder(env),
      mode: this.#mode,
      looseInPlan,
      pendingMode,
      timeLimits,
      revoked,
      confinement,
    });
  }

  #look(pid: number): void {
    this.#readModNotes();
    const note = readNote(this.#context.env, pid);
    if (!note) return;
    const { status, sessionId, cwd } = note;
    if (!this.#context.observed && !this.#hasHooks && textOf(sessionId)) {
      if (!this.#sessions.length) this.cwd = textOf(cwd) || this.cwd;
      void this.#enter(textOf(sessionId), "");
    }
    this.#dialogs.look(status === "waiting");
    this.#standIn.show(this.#dialogs.hidden);
    // It also waits in a menu, such as that of `/config`, which says nothing about the turn.
    if (status === "waiting") return;
    this.#hasBackground = status === "shell";
    this.#idleLooks = status === "busy" ? 0 : this.#idleLooks + 1;
    const busy = status === "busy" || (this.#busy && this.#idleLooks < POLLS_UNTIL_IDLE);
    if (busy === this.#busy) return;
    this.#busy = busy;
    this.#context.changed();
  }

  #readModNotes(): void {
    const { listener, observed, changed } = this.#context;
    const hasNoMod = !observed || (!this.#standIn.hasBeenHeard && this.#modDueAt > 0 && Date.now() > this.#modDueAt);
    const unsent = readModNote(listener.folder, "paste") ? "paste" : hasNoMod ? "unknown" : undefined;
    // The note is empty for a moment as it is written.
    const costUsd = Math.max(this.#costUsd, Number(readModNote(listener.folder, "cost")) || 0);
    if (unsent === this.#unsent && costUsd === this.#costUsd) return;
    this.#unsent = unsent;
    this.#costUsd = costUsd;
    changed();
  }

  /** Call this as the UI leaves a session. */
  async #readEffort(): Promise<void> {
    const transcript = !this.departure && (await this.#transcript());
    const effort = transcript ? await lastEffort(transcript, this.#current?.size ?? 0).catch(() => {}) : undefined;
    if (effort !== undefined) this.#told = { ...this.#told, effort };
  }

  /** `source` is SessionStart's, and empty without hooks. */
  #enter(id: string, source: string): Promise<void> {
    return this.#entering(async () => {
      if (id === this.#sessions.at(-1) || this.departure) return;
      const isExpected = id === this.#context.session;
      const transcript = await findTranscript(this.#context.env, { id, cwd: this.cwd });
      const isNew = source ? source === "clear" || source === "startup" : !transcript;
      // Without hooks, the note names a session of its own while the person picks one.
      if (isNew && !source && !isExpected && !this.#sessions.length) return;
      if (id !== this.#current?.id) await this.#open(id);
      // The hook of the first session may come late, when that has been left already.
      const isFirst = isExpected && !this.#sessions.length;
      const leftIn = isFirst ? undefined : await takeModeNote(this.#context.listener.folder, "left");
      if (isExpected || isNew || this.#sessions.includes(id)) {
        this.#sessions = [...this.#sessions, id];
        if (this.#sessions.length > 1) await this.#readTodos(id);
      } else {
        this.#departedIn = leftIn;
        const shown = this.#meant(leftIn) ?? this.#mode;
        const { pendingMode, timeLimits } = this.#chat;
        this.departure =
          source === "fork"
            ? { session: id, mode: narrower(shown, pendingMode ?? shown), timeLimits }
            : { session: id, recorded: transcript && (await lastMode(transcript)) };
      }
      this.#context.changed();
    }).catch(() => {});
  }

  async #readTodos(session: string): Promise<void> {
    const todos = [...(await storedTodos(this.#context.env, session)).values()];
    this.#told = { ...this.#told, todos };
    this.#context.changed();
  }

  async #open(id: string): Promise<void> {
    await this.#readEffort();
    this.#current = { id, size: (await findTranscript(this.#context.env, { id, cwd: this.cwd }))?.size ?? 0 };
  }

  async #transcript() {
    return this.#current && findTranscript(this.#context.env, { id: this.#current.id, cwd: this.cwd });
  }
}
