import { delimiter, join } from "node:path";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { OTHER_AGENTS } from "../../src/demo/model/other-agents.ts";
import { TestChat } from "../support/chat.ts";
import { controlledTime } from "../support/time-control.ts";
import { World } from "../support/world.ts";
import { readFixture, restoreFiles } from "./fixture.ts";

/** Each name is a folder beside this file, which holds what a release stored. */
export const FIXTURES = ["format-1"];

/** Today's host on a release's data folder. Its clock starts at the time when the folder was recorded. */
class UpgradedWorld extends World {
  readonly time = controlledTime();
  readonly #fixture: string;

  constructor(fixture: string) {
    super();
    this.#fixture = fixture;
  }

  async restore(subjects) {
    await this.open({ env: this.time.env, host: false, model: { routes: OTHER_AGENTS } });
    restoreFiles(this.#fixture, this);
    Object.assign(this.env, ...subjects.map((subject) => subject.setUp(this)), {
      PATH: [join(this.root, "bin"), this.env.PATH].join(delimiter),
      SHELL: "/bin/sh",
      REINS_AGENTS: "claude,codex,gemini,opencode",
      HTTPS_PROXY: this.model.url,
      NO_PROXY: "127.0.0.1,localhost",
    });
    this.time.advance(Math.ceil((this.recorded("facts").recordedAt - Date.now()) / 1000));
    await this.startHost();
  }

  recorded(name: "facts" | "printed" | "browser") {
    return JSON.parse(readFixture(this.#fixture, `${name}.json`, this));
  }

  /** Returns the chat that the recording script gave this name. */
  async chat(name: string) {
    return new TestChat(this, await this.client.call("chat/get", { chat: this.recorded("facts").chats[name] }));
  }
}

/** Opens one such world for the tests of a file or a `describe`. `subjects` are the other agents to set up. */
export function upgradedWorld(fixture: string, subjects = []) {
  const world = new UpgradedWorld(fixture);
  beforeAll(() => world.restore(subjects));
  afterEach(() => world.endAgents());
  afterAll(() => world.close());
  return world;
}

/** The chat resumes its agent's own session, which remembers the first prompt and still accepts edits. */
export async function expectToResume(world: UpgradedWorld, name: string) {
  const chat = await world.chat(name);
  const { agentSessionId } = await chat.state();
  expect(await chat.turn("history")).toContain(`first words of ${name}`);
  await chat.turn(`write after-${name}.txt upgraded`);
  expect(chat.file(`after-${name}.txt`)).toContain("upgraded");
  expect(await chat.state()).toMatchObject({ mode: "edits", agentSessionId });
}
