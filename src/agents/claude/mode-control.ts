import { setImmediate } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type {
  HookInput,
  Query,
  SDKControlListPermissionRulesResponse,
  SDKMessage,
  Settings,
} from "@anthropic-ai/claude-agent-sdk";
import pLimit from "p-limit";
import type { AgentEvent } from "../../core/agent-event.ts";
import { withFolder } from "../../core/chat/launch-spec.ts";
import { isWider } from "../../core/modes.ts";
import { MODE_LABELS, type Mode } from "../../protocol/mode.ts";
import type { Environment, RunSettings } from "../agent.ts";
import { type Fields, fieldsOf, listOf } from "../fields.ts";
import type { Confinement } from "./confinement.ts";
import { configFolder } from "./environment.ts";
import { withPermissions } from "./flags.ts";
import type { Grants } from "./grants.ts";
import type { Guard } from "./guard.ts";
import { isUsualPlanFile } from "./plan-file.ts";
import { confirmSandbox } from "./sandbox.ts";
import type { ChatAccess, ResolvedSettings } from "./setup.ts";
import { modeFrom, PERMISSION_MODES } from "./translate/modes.ts";
import { categoryOf } from "./translate/tools.ts";

/** Names the plan's call for which `mode` was last made the one before Plan. */
export type Detour = { callId: string; mode: Mode };

type Context = {
  query: Query;
  env: Environment;
  start: RunSettings;
  settings: ResolvedSettings;
  grants: Grants;
  /** An earlier host may have left one. */
  detour: Detour | undefined;
  checkpoint(): void;
  emit(event: AgentEvent): void;
};

/** Keeps one process's mode, and the permission rules that go with it. */
export class ModeControl {
  detour: Detour | undefined;
  readonly #context: Context;
  #mode: Mode;
  #access: ChatAccess;
  /** Rules change ahead of the mode, so that no call runs under the rules of a wider one. */
  #rulesMode: Mode;
  /** These are unknown for a process that an earlier host drove. */
  #applied: Fields | undefined;
  /** Accept edits stands for Sandbox, as Claude Code has one name for both. */
  #meansSandbox: boolean;
  /** This is set while the rules are those of Sandbox. */
  #confinement: Confinement | undefined;
  #isDetouring = false;
  #approval: { callId: string; settle(): void } | undefined;
  readonly #applyQueue = pLimit(1);

  constructor(context: Context, isAttached: boolean) {
    this.#context = context;
    this.detour = context.detour;
    this.#mode = context.start.mode.mode;
    this.#rulesMode = this.#mode;
    this.#meansSandbox = (this.#mode === "plan" ? this.detour?.mode : this.#mode) === "sandbox";
    this.#applied = isAttached ? undefined : context.settings.initial;
    this.#access = { rules: context.start.rules, folders: context.start.extraFolders ?? [] };
  }

  get mode(): Mode {
    return this.#mode;
  }

  get isPlanning(): boolean {
    return this.#rulesMode === "plan";
  }

  get guard(): Guard | undefined {
    return this.#guardFor(this.#rulesMode, this.#confinement);
  }

  #guardFor(mode: Mode, confinement: Confinement | undefined): Guard | undefined {
    const guard = this.#context.grants.guardFor(mode, this.#context.settings.setup.guardsPlan);
    return confinement ? { widerModes: [], inPlan: [], ...guard, confinement } : guard;
  }

  /** A subagent, skill or slash command is starting, and waits for this. */
  hear(event: HookInput): Promise<void> {
    this.#context.grants.hear(event);
    this.#context.checkpoint();
    return this.assertRules();
  }

  /** Takes the process's first report. */
  begin(reported: unknown): void {
    this.#mode = modeFrom(reported, this.#meansSandbox) ?? this.#mode;
    this.#rulesMode = this.#mode;
  }

  /** Applies the rules of the mode in force, unless `beforePlan` has got ahead of it. */
  assertRules(): Promise<void> {
    return this.#applyRules(this.#rulesMode);
  }

  setRules(rules: string[]): Promise<void> {
    this.#access = { ...this.#access, rules };
    return this.assertRules();
  }

  changeFolder(change: { path: string; added: boolean }): Promise<void> {
    this.#access = { ...this.#access, folders: withFolder(this.#access.folders, change) };
    return this.assertRules();
  }

  /** The agent is about to enter Plan by itself, and waits for this. */
  beforePlan(): Promise<void> {
    return this.#applyRules("plan");
  }

  async setMode(mode: Mode): Promise<void> {
    this.#assertOffered(mode);
    try {
      // Sandbox is its rules, so it is never reported before they hold.
      if (isWider(this.#rulesMode, mode) || mode === "sandbox") await this.#applyRules(mode);
      if (PERMISSION_MODES[mode] === PERMISSION_MODES.sandbox) this.#meansSandbox = mode === "sandbox";
      const reply = await this.#context.query.setPermissionMode(PERMISSION_MODES[mode]);
      // This lets older reports of the mode through first.
      await setImmediate();
      const reported = modeFrom(reply?.mode, this.#meansSandbox) ?? this.#mode;
      this.#report(reported);
      if (reported !== mode) throw new Error(`Claude Code is in ${MODE_LABELS[reported]}.`);
    } finally {
      await this.settleRules();
    }
  }

  /**
   * An approval through a hook can't name a mode: it returns to the one before Plan, which may be wider. So `mode`
   * is made the one before Plan first, while the plan's call is still held.
   */
  async approveThroughHook(callId: string, mode: Mode, allow: () => void): Promise<void> {
    this.#assertOffered(mode);
    // An earlier host may have let the call go too, and a second detour would lead the agent back into Plan.
    const isRepeat = isDeepStrictEqual(this.detour, { callId, mode });
    if (!isRepeat) await this.#takeDetour({ callId, mode });
    try {
      await this.#applyRules(mode);
      this.#meansSandbox = mode === "sandbox";
      await new Promise<void>((settle) => {
        this.#approval = { callId, settle };
        allow();
        if (isRepeat && this.#mode === mode) settle();
      });
    } finally {
      await this.settleRules();
    }
    if (this.#mode !== mode) throw new Error(`Claude Code is in ${MODE_LABELS[this.#mode]}.`);
  }

  async #takeDetour(detour: Detour): Promise<void> {
    const { query, checkpoint } = this.#context;
    this.#isDetouring = true;
    try {
      await Promise.all([query.setPermissionMode(PERMISSION_MODES[detour.mode]), query.setPermissionMode("plan")]);
      await setImmediate();
    } finally {
      this.#isDetouring = false;
    }
    this.detour = detour;
    checkpoint();
  }

  async follow(message: SDKMessage): Promise<void> {
    await Promise.all([this.#followGrants(message), this.#followMode(message)]);
  }

  async #followGrants(message: SDKMessage): Promise<void> {
    if (message.type === "stream_event") return;
    const before = this.guard;
    await this.#context.grants.follow(message, () => commandRules(this.#context.query));
    if (!isDeepStrictEqual(before, this.guard)) await this.assertRules();
  }

  async #followMode(message: SDKMessage): Promise<void> {
    const results = message.type === "user" ? listOf(message.message.content) : [];
    const approval = this.#approval;
    if (message.type === "result" || results.some((block) => block.tool_use_id === approval?.callId))
      approval?.settle();

    if (this.#isDetouring) return;
    if (message.type !== "system" || !("permissionMode" in message) || !message.permissionMode) return;
    const mode = modeFrom(message.permissionMode, this.#meansSandbox);
    // A hook can switch to a mode that Reins lacks, which would refuse plans and questions unseen.
    if (!mode) return this.setMode(this.#mode);
    if (mode === this.#mode) return;
    this.#report(mode);
    approval?.settle();
    await this.settleRules();
  }

  /** Returns whether this edit of the plan file asks only because Reins overrides a rule or a skill in Plan. */
  isPlanFileEdit(tool: string, path: string): boolean {
    const isPlanFile = isUsualPlanFile(configFolder(this.#context.env), path);
    const isGuarded = this.isPlanning && this.guard?.inPlan === "all" && categoryOf(tool) === "edit";
    const asksFor = (settings?: Fields) => [fieldsOf(settings?.permissions).ask].flat().includes(tool);
    return isPlanFile && (isGuarded || (asksFor(this.#applied) && !asksFor(this.#context.settings.initial)));
  }

  /** Applies the rules of the mode in force, which undoes `beforePlan` if Plan did not follow. */
  settleRules(): Promise<void> {
    return this.#applyRules(this.#mode);
  }

  #assertOffered(mode: Mode): void {
    const refusal = this.#context.settings.offers.find((offer) => offer.mode === mode)?.unavailable;
    if (refusal) throw new Error(refusal);
  }

  #report(mode: Mode): void {
    this.#mode = mode;
    this.#context.emit({ type: "mode", mode });
  }

  #applyRules(mode: Mode): Promise<void> {
    this.#rulesMode = mode;
    return this.#applyQueue(async () => {
      const { settings, query } = this.#context;
      const sandbox = mode === "sandbox" ? await settings.sandbox(this.#access) : undefined;
      const guard = this.#guardFor(mode, sandbox?.confinement);
      const rules = await settings.forMode(query, mode === "plan", this.#access, guard, sandbox?.settings);
      if (sandbox && !this.#confinement) {
        await this.#apply(rules);
        await confirmSandbox(query);
      }
      // Without this rule, a sandboxed command still asks if it uses a variable or a loop.
      await this.#apply(sandbox ? withPermissions(rules, { allow: ["Bash"] }) : rules);
      this.#confinement = sandbox?.confinement;
    });
  }

  async #apply(rules: Fields): Promise<void> {
    if (isDeepStrictEqual(rules, this.#applied)) return;
    const { permissions, hooks, sandbox } = rules as Settings;
    await this.#context.query.applyFlagSettings({ permissions, hooks, sandbox });
    this.#applied = rules;
  }
}

/** The SDK has this method and types its reply, but leaves it out of `Query`. */
async function commandRules(query: Query): Promise<string[]> {
  const lister = query as Query & { listPermissionRules(): Promise<SDKControlListPermissionRulesResponse> };
  const { rules } = (await lister.listPermissionRules()).state;
  return rules.filter(({ source, behavior }) => source === "command" && behavior === "allow").map(({ rule }) => rule);
}
