import { expect } from "vitest";
import { answerMessages } from "../../src/demo/model/anthropic.ts";
import type { Script } from "../../src/demo/model/script.ts";
import type { Route } from "../../src/demo/model/server.ts";
import { SUBSCRIBER_TOKEN, usageHeaders } from "../../src/demo/model/subscription.ts";
import { TestChat } from "../support/chat.ts";
import type { World } from "../support/world.ts";
import { auditUnattendedTurn, storyOf, turnsOf, wasInterrupted } from "./audit.ts";
import type { Connection } from "./connection.ts";
import type { Night } from "./night.ts";

export const ACCOUNTS = { max: { CLAUDE_CODE_OAUTH_TOKEN: SUBSCRIBER_TOKEN, CLAUDE_CODE_MAX_RETRIES: "0" } };
const RESET_SECONDS = 15;

/** Makes a script's `fail 429` a usage limit that resets soon, by the host's clock. */
export function usageLimits(night: Night): Route {
  return {
    path: /^\/v1\/messages$/,
    answer(body, response, script, aside) {
      const limited: Script = function* (scene) {
        const parts = yield* script(scene);
        if (parts[0]?.type !== "fail") return parts;
        const reset = String(Math.ceil(night.now() / 1000) + RESET_SECONDS);
        for (const [name, value] of usageHeaders({ "5h": 1, "7d": 0 })) {
          response.setHeader(name, name.endsWith("reset") ? reset : value);
        }
        return parts;
      };
      return answerMessages(body, response, limited, aside);
    },
  };
}

/** Sends only later messages, each of which writes a line and then meets a usage limit. Nobody presses Try now. */
export class Latecomer {
  readonly #world: World;
  readonly #night: Night;
  readonly #connection: Connection;
  readonly #sent: { id: string; text: string; notBefore: number }[] = [];
  #chat: TestChat;

  constructor(world: World, night: Night) {
    this.#world = world;
    this.#night = night;
    this.#connection = night.connect(world);
  }

  async work() {
    const params = { key: "later", cwd: await this.#world.repository(), mode: "full", account: "max" };
    this.#chat = new TestChat(this.#world, await this.#connection.call("chat/create", params));
    const chat = this.#chat.id;
    do {
      const key = `later-${this.#sent.length}`;
      const prompt = `say ${key} ;; run echo ${key} >> log ;; fail 429`;
      const notBefore = this.#night.now() + 5_000;
      const { promptId } = await this.#connection.call("chat/send", { chat, key, prompt, afterSeconds: 5 });
      this.#sent.push({ id: promptId, text: prompt, notBefore });
      await this.#connection.until(chat, ({ later, status }) => !later && status !== "running");
    } while (!this.#night.isOver);
  }

  async audit() {
    const turns = turnsOf(await this.#chat.items());
    const isContinuation = (turn) => turn?.[0].by.kind === "reins";
    const isLimited = (turn) => !!turn?.some(({ text }) => text === "Interrupted by a usage limit");
    const own = turns.filter((turn) => !isContinuation(turn));
    expect.soft(own.map(([{ id, text }]) => [id, text])).toEqual(this.#sent.map(({ id, text }) => [id, text]));
    for (const [index, turn] of own.entries()) {
      expect.soft(turn[0].at, "A later message is not early").toBeGreaterThanOrEqual(this.#sent[index]?.notBefore);
      auditUnattendedTurn(turn, this.#chat.file("log"), this.#night.modelLog);
    }
    for (const [index, turn] of turns.entries()) {
      const story = storyOf(turns.slice(index, index + 2).flat());
      const check = (claim: string, value: unknown) => expect.soft(value, `${claim}, in\n${story}\n`);
      check("One continuation follows each limit", isContinuation(turns[index + 1])).toBe(isLimited(turn));
      if (!wasInterrupted(turn)) check("The limit is noticed", isLimited(turn)).toBe(!isContinuation(turn));
    }
    return { later: own.length, limits: turns.filter(isLimited).length };
  }
}
