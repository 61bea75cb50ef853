import { spawnSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SUBSCRIBER_TOKEN } from "../../../src/demo/model/subscription.ts";
import { controlledTime } from "../../support/time-control.ts";
import { sharedWorld } from "../../support/world.ts";

const time = controlledTime();
const world = sharedWorld({ host: false, env: { ...time.env, CLAUDE_CODE_MAX_RETRIES: "0" } });
const WORK_KEY = "sk-ant-dummy-of-work";

const lastCall = () => world.model.requests.findLast(({ body }) => body?.tools?.length);
const continuations = () =>
  JSON.stringify(lastCall().body.messages).split(/(?<!echo: )Continue where you left off/).length - 1;
const prompts = async (chat) => (await chat.items()).filter(({ kind }) => kind === "user");
const waitAfter = async (chat, earlier = 0) => (await chat.until(({ resumesAt }) => resumesAt > earlier)).resumesAt;

test("a chat outlasts a usage limit and an outage with one continuation each, and goes on with another account", async () => {
  await world.startHost(world.offline);
  const accounts = {
    max: { CLAUDE_CODE_OAUTH_TOKEN: SUBSCRIBER_TOKEN },
    work: { CLAUDE_CONFIG_DIR: "~/work-config", ANTHROPIC_API_KEY: WORK_KEY },
  };
  writeFileSync(world.paths.config, JSON.stringify({ agents: { claude: { accounts } } }));
  const cwd = await world.repository();
  await world.reins("accounts", "--cwd", cwd, "--use", "max");
  const chat = await world.newChat({ cwd, mode: "edits" });
  await chat.turn("say first");
  expect(lastCall().headers["x-api-key"]).toBeUndefined();

  world.model.subscription["5h"] = 1;
  await chat.send("say refused");
  const reset = await waitAfter(chat);
  expect(await chat.state()).toMatchObject({ account: "max", status: "running", rateLimit: { resetsAt: reset } });
  expect((await world.reins("show", chat.id)).stdout).toMatch(/running · resumes (at|on) .* account max/);

  // The reset passes while no host runs, and the API still refuses.
  await world.reins("stop");
  time.advance(3 * 3600);
  await world.startHost(world.offline);
  const second = await waitAfter(chat, reset);
  world.model.subscription["5h"] = 0;
  time.advance((second - Date.now()) / 1000 - 3 * 3600 + 1);
  await chat.idle();
  expect(continuations()).toBe(1);
  expect(JSON.stringify(lastCall().body.messages)).toContain("say refused");
  expect((await prompts(chat)).map(({ by }) => by.kind)).toEqual(["shell", "shell", "reins"]);

  expect((await world.reins("account", chat.id, "home")).stderr).toContain("Use one of: default, max, work.");
  await chat.send("fail 529");
  await waitAfter(chat);
  const { agentSessionId } = await chat.state();
  expect((await world.reins("account", chat.id, "work", "--json")).json.account).toBe("work");
  expect(await chat.idle()).toMatchObject({ mode: "edits", agentSessionId });
  expect(lastCall().headers["x-api-key"]).toBe(WORK_KEY);
  expect(continuations()).toBe(2);
  expect((await world.reins("accounts", "--cwd", cwd)).stdout).toMatch(/max \(for new chats.*Weekly limit: 17%/);
  const kept = readdirSync(join(world.env.HOME, "work-config/projects"), { recursive: true });
  expect(kept.join()).toContain(agentSessionId);

  const fork = await world.client.call("chat/fork", { chat: chat.id });
  expect(fork).toMatchObject({ account: "work", agentSessionId: expect.any(String) });
  await world.client.call("chat/setAccount", { chat: chat.id, account: "default" });
  await chat.turn("say back");
  expect(lastCall().headers["x-api-key"]).toBe(world.env.ANTHROPIC_API_KEY);
  expect(continuations()).toBe(2);

  const told = [await world.client.call("config/get", {}), await world.client.call("agent/list", {})];
  for (const secret of [WORK_KEY, SUBSCRIBER_TOKEN]) {
    expect(JSON.stringify(told)).not.toContain(secret);
    // The host still works there, and grep passes over a file that goes away.
    const holders = spawnSync("grep", ["-rlF", "-D", "skip", secret, world.paths.home], { encoding: "utf8" }).stdout;
    expect(holders).toBe(`${world.paths.config}\n`);
  }
});
