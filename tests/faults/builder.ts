import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { TestChat } from "../support/chat.ts";
import { checkout } from "../support/checkout.ts";
import type { World } from "../support/world.ts";
import { HANDED_BACK, storyOf, turnsOf, wasInterrupted } from "./audit.ts";
import type { Connection } from "./connection.ts";
import type { Night } from "./night.ts";

/** Both note their runs in the main checkout. The check fails until the agent has been handed its failure. */
const COMMANDS = {
  setup: 'pwd >> "$REINS_ROOT/setups.env"; sleep 0.3; touch ready.env',
  check: 'sleep 0.3; test -e fixed.env && git rev-parse "HEAD^{tree}" >> "$REINS_ROOT/checked.env"',
};
const OWN_COMMIT = "Move the base";
const ENDS_JOBS = ["keeper", "reboot"];
const UNFINISHED = /\.lock$|(^|\/)(MERGE_HEAD|locked)$/;

type Task = { name: string; chat: TestChat; from: number; to: number };

/** Takes one task after another through a new worktree, its set-up, the check's loop and the merge queue. */
export class Builder {
  readonly #world: World;
  readonly #night: Night;
  readonly #connection: Connection;
  readonly #tasks: Task[] = [];
  readonly #failedMerges: { message: string; from: number; to: number }[] = [];
  #main: ReturnType<typeof checkout>;

  constructor(world: World, night: Night) {
    this.#world = world;
    this.#night = night;
    this.#connection = night.connect(world);
  }

  async work() {
    const files = { "reins.json": JSON.stringify(COMMANDS), ".gitignore": "*.env\n" };
    this.#main = checkout(await this.#world.repository(files));
    do {
      const from = this.#night.now();
      const name = `task-${this.#tasks.length}`;
      const chat = await this.#build(name);
      checkout(chat.cwd).sh(`git add -A; git commit -qm ${name}`);
      this.#main.sh(`echo ${name} >> moves; git add moves; git commit -qm '${OWN_COMMIT}'`);
      await this.#merge(chat);
      await this.#connection.call("chat/archive", { chat: chat.id, archived: true });
      this.#tasks.push({ name, chat, from, to: this.#night.now() });
    } while (!this.#night.isOver);
  }

  async #build(name: string) {
    // The file gets a line only if set-up has finished.
    const prompt = `say ${name} ;; run touch ${name}; ls ready.env >> ${name}`;
    const place = { cwd: this.#main.cwd, worktree: true, trust: true, accept: COMMANDS };
    const params = { ...place, key: name, title: name, mode: "full", check: { rounds: 20 }, prompt };
    const chat = new TestChat(this.#world, await this.#connection.call("chat/create", params));
    for (let tries = 0; ; tries++) {
      const { failure, autoCheck } = await this.#connection.until(chat.id, ({ status }) => status !== "running");
      if (autoCheck.state === "passed") return chat;
      if (!failure) throw new Error(`The check of ${name} was lost, in\n${storyOf(await this.#page(chat))}`);
      const key = `${name} try ${tries}`;
      await this.#connection.call("chat/send", { chat: chat.id, key, prompt: chat.file(name) ? `say ${key}` : prompt });
    }
  }

  async #page(chat: TestChat) {
    return (await this.#connection.call("chat/page", { chat: chat.id })).items;
  }

  async #merge(chat: TestChat) {
    // A git command that outlived its host may still be in the way of the next try.
    for (let from = this.#night.now(), triesLeft = 3; triesLeft; ) {
      const began = this.#night.now();
      const [{ id }] = await this.#connection.call("merge/start", { chats: [{ chat: chat.id }] });
      const { failure } = await this.#connection.call("merge/wait", { id });
      if (!failure) return;
      this.#failedMerges.push({ message: failure.message, from, to: this.#night.now() });
      if (this.#night.count(["host", ...ENDS_JOBS], began, this.#night.now())) from = began;
      else triesLeft--;
    }
    throw new Error(`A merge keeps failing: ${this.#failedMerges.at(-1).message}`);
  }

  async audit() {
    const setups = this.#main.read("setups.env").split("\n");
    let handedBack = 0;
    for (const { name, chat, from, to } of this.#tasks) {
      const items = await chat.items();
      const check = (claim: string, value: unknown) => expect.soft(value, `${claim}, in\n${storyOf(items)}\n`);
      const turns = turnsOf(items);
      const fixes = turns.filter(([{ text }]) => text.startsWith(HANDED_BACK));
      handedBack += fixes.length;
      check("A failed check is handed back", fixes.length).toBeGreaterThan(0);
      // A check whose command is ended before its runner has failed, like any other.
      const mostFixes = 1 + this.#night.count(["keeper"], from, to);
      const finished = fixes.filter((turn) => !wasInterrupted(turn));
      check("Each failure is handed back once", finished.length).toBeLessThanOrEqual(mostFixes);
      const again = setups.filter((folder) => folder === chat.cwd).length - 1;
      check("Set-up runs again only if it was killed", again).toBeLessThanOrEqual(
        this.#night.count(ENDS_JOBS, from, to),
      );
      const harms = this.#night.struck.filter((strike) => strike.harmful && strike.from <= to);
      if (!harms.length) check("Nothing is interrupted without harm", turns.some(wasInterrupted)).toBe(false);
      check("The work ran once, after set-up, and landed", this.#main.read(name)).toBe("ready.env\n");
    }
    const needless = this.#failedMerges.filter(({ from, to }) => !this.#night.count(["host", ...ENDS_JOBS], from, to));
    expect.soft(needless, "Merges that failed though nothing struck").toEqual([]);
    const chats = await this.#connection.call("chat/list", { all: true });
    expect.soft(chats.filter(({ worktree }) => worktree).length, "One chat for each task").toBe(this.#tasks.length);
    const spareWorktrees = this.#auditGit();
    return { merged: this.#tasks.length, handedBack, mergesCutShort: this.#failedMerges.length, spareWorktrees };
  }

  /** Returns the number of worktrees that no chat has. */
  #auditGit() {
    const main = this.#main;
    const lines = (script: string) => main.sh(script).split("\n").filter(Boolean);
    main.sh("git fsck --strict");
    const inGit = readdirSync(join(main.cwd, ".git"), { recursive: true, encoding: "utf8" });
    const unfinished = inGit.filter((path) => UNFINISHED.test(path));
    expect.soft(unfinished, "Locks and merges under way").toEqual([]);
    const folders = lines("git worktree list --porcelain | sed -n 's/^worktree //p'");
    const owned = [main.cwd, ...this.#tasks.map(({ chat }) => chat.cwd)];
    for (const folder of owned.filter(existsSync)) {
      expect.soft(checkout(folder).sh("git status --porcelain"), folder).toBe("");
    }

    const checked = readFileSync(join(main.cwd, "checked.env"), "utf8");
    const landed = lines("git log --first-parent --format='%T %s'")
      .slice(0, -1)
      .filter((line) => !line.endsWith(OWN_COMMIT));
    const unchecked = landed.filter((line) => !checked.includes(line.split(" ")[0]));
    expect.soft(unchecked, "Trees on the base that no check passed").toEqual([]);
    expect.soft(landed, "Each task lands once").toHaveLength(this.#tasks.length);
    expect.soft(lines("cat moves"), "The base keeps its own commits").toEqual(this.#tasks.map(({ name }) => name));
    return folders.filter((folder) => !owned.includes(folder)).length;
  }
}
