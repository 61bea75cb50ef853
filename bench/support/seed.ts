import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { createChat } from "../../src/core/chat/create.ts";
import { gistOf } from "../../src/core/gist.ts";
import { Journal } from "../../src/journal/journal.ts";
import type { Worktree } from "../../src/protocol/changes.ts";
import { DEFAULT_SETTINGS } from "../../src/protocol/chat-settings.ts";
import type { ItemBody } from "../../src/protocol/item.ts";
import type { World } from "../../tests/support/world.ts";

const ITEMS_A_COMMIT = 2_000;

/** `items` is a count of ordinary ones, or the items themselves. */
export type Seed = { items: number | Iterable<ItemBody>; title?: string; cwd?: string; worktree?: Worktree };

/** Stores sleeping chats as an import does, and returns their ids. The world's host must not be running. */
export function seedChats(world: World, seeds: Seed[]): string[] {
  mkdirSync(world.paths.home, { recursive: true });
  const journal = new Journal(world.paths.journal);
  try {
    return seeds.map(({ items, title, cwd = world.root, worktree }, index) => {
      const id = randomUUID();
      const now = Date.now();
      const batch = [];
      for (const item of typeof items === "number" ? conversation(items, index) : items) {
        if (batch.push({ ...item, at: now }) === ITEMS_A_COMMIT) journal.append(id, undefined, batch.splice(0));
      }
      journal.append(id, undefined, batch);
      const fields = { id, agent: "claude", cwd, worktree, settings: DEFAULT_SETTINGS, skippedConfig: [] };
      const history = { title: title ?? `Chat ${index + 1}`, summary: gistOf(journal.timeline.lastReply(id)) };
      const how = { start: { how: "new" }, by: { kind: "shell", name: "Command line" } };
      journal.commit(undefined, createChat({ ...fields, ...how, history }, { now, newId: randomUUID }), now);
      return id;
    });
  } finally {
    journal.close();
  }
}

const COMMON = "the a to of and in is it that for with test file this not on error function value return".split(" ");
const SYLLABLES = "ba co de fi gu han jo ker li mo nu pre qui ro sta ter un ver wo zy".split(" ");
const CHINESE = ["登录失败", "请修复这个测试", "数据库连接超时", "配置文件"];

/** Turns of five items: a prompt, a remark, two tool calls and a reply in Markdown. A `seed` always gives the same. */
export function* conversation(count: number, seed = 0): Generator<ItemBody> {
  let state = seed + 1;
  const random = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  // As in real text, a few words are most of it, and there is a long tail: 8,000 made-up ones.
  const pick = (list: string[]) => list[Math.floor(random() ** 2 * list.length)];
  const word = () => (random() < 0.5 ? pick(COMMON) : pick(SYLLABLES) + pick(SYLLABLES) + pick(SYLLABLES));
  const words = (length: number) => Array.from({ length }, word).join(" ");
  const call = (fields) => ({ kind: "tool", status: "done", ...fields });
  const turn = [
    () => ({ kind: "user", text: random() < 0.1 ? `${words(4)} ${pick(CHINESE)}` : words(10) }),
    () => ({ kind: "assistant", text: `${words(8)}.` }),
    (path = `src/${word()}.ts`) => call({ tool: "Read", category: "read", text: path, path, output: words(12) }),
    (command = `npm test -- ${word()}`) =>
      call({ tool: "Bash", category: "command", text: command, command, output: `${words(6)}\n${words(6)}` }),
    () => ({ kind: "assistant", text: `${words(12)}:\n\n- \`${word()}()\` ${words(5)}\n- **${word()}** ${words(5)}` }),
  ];
  for (let index = 0; index < count; index++) yield { id: `item-${index}`, ...turn[index % turn.length]() };
}
