import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { codex, worldWith } from "../../conformance/subjects.ts";
import { fork, lastSent } from "../../conformance/suite.ts";
import { promptsOf } from "../../support/history.ts";
import { desk } from "../terminal/rig.ts";

const world = worldWith(codex);

const FOLDERS = {
  claude: () => join(world.env.CLAUDE_CONFIG_DIR, "projects"),
  codex: () => join(world.env.HOME, ".codex/sessions"),
};

describe.each(["claude", "codex"])("with its transcript gone, a %s chat", (agent) => {
  const deleteTranscripts = () => rmSync(FOLDERS[agent](), { recursive: true });
  async function loseTranscript(chat) {
    await world.client.call("chat/sleep", { chat: chat.id });
    deleteTranscripts();
  }
  async function expectRemembers(chat, prompt, earlier) {
    expect(await chat.turn(`say ${prompt}`)).toBe(prompt);
    expect(lastSent(world, prompt)).toContain(`User: say ${earlier}`);
  }

  test("can be forked, retried and rewound, and keeps its mode", async () => {
    const [first, second] = [`${agent}-first`, `${agent}-second`];
    const chat = await world.newChat({ agent, mode: "edits", prompt: `say ${first}` });
    await chat.idle();
    await loseTranscript(chat);
    renameSync(chat.cwd, `${chat.cwd}-away`);
    await chat.send(`say ${second}`);
    expect((await chat.settled()).status).toBe("failed");
    renameSync(`${chat.cwd}-away`, chat.cwd);
    await world.client.call("chat/retry", { chat: chat.id });
    expect(await chat.reply()).toBe(second);
    expect(lastSent(world, second)).toContain(`User: say ${first}`);
    expect((await chat.items("notice")).filter(({ text }) => text.includes("no longer has"))).toHaveLength(1);
    expect(await promptsOf(chat)).toEqual([`say ${first}`, `say ${second}`]);

    await loseTranscript(chat);
    await expectRemembers(await fork(world, chat), `${agent}-forked`, second);
    await world.client.call("chat/rewind", { chat: chat.id, item: (await chat.items("user"))[1].id });
    await expectRemembers(chat, `${agent}-rewound`, first);
    expect(lastSent(world, `${agent}-rewound`)).not.toContain(second);
    expect((await chat.state()).mode).toBe("edits");
  });

  test("acts on the approval of a plan that was left open, and then opens in a terminal only after a message", async () => {
    const chat = await world.newChat({ agent, mode: "plan", prompt: `plan Paint it ${agent}` });
    await chat.request();
    await world.stopAndStartHost();
    deleteTranscripts();
    await chat.allow({ mode: "edits" });
    expect(await chat.idle()).toMatchObject({ mode: "edits", approvedPlan: { title: `Paint it ${agent}` } });
    expect((await promptsOf(chat)).at(-1)).toBe("Implement the approved plan.");
    expect(lastSent(world, "Implement the approved plan.")).toContain(`Asked of the user: Paint it ${agent}`);

    await loseTranscript(chat);
    await desk(world, chat.cwd, "terminal", chat.id).shows("Send it a message first");
    await chat.turn(`say ${agent}-sent`);
    expect(lastSent(world, `${agent}-sent`)).toContain("User: Implement the approved plan.");
  });
});
