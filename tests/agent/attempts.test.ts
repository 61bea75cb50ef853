import { appendFileSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { addSettings, codex, worldWith } from "../conformance/subjects.ts";
import { TestChat } from "../support/chat.ts";
import { checkout } from "../support/checkout.ts";

const world = worldWith(codex);

test("a race starts whole or not at all, and keeping one does what its preview showed", async () => {
  const cwd = await world.repository();
  const { sh } = checkout(cwd);
  const race = (...args) =>
    world.reins("race", "write a.txt one ;; hang", "--cwd", cwd, "--mode", "edits", "--json", ...args);
  const branches = () => sh("git branch --format='%(refname:short)'").trim().split("\n");
  sh("git branch try-2");
  const before = branches();
  expect((await race("--with", "claude", "--with", "claude:nonsense")).stderr).toContain("nonsense");
  // The first worktree has been made by the time that this one is refused.
  expect((await race("--with", "claude", "--with", "codex", "--branch", "try")).stderr).toContain("try-2");
  expect(await world.client.call("chat/list", { all: true })).toEqual([]);
  expect(branches()).toEqual(before);
  expect(readdirSync(join(world.paths.home, "worktrees"))).toEqual([]);

  const { json } = await race("--with", "claude:haiku", "--with", "codex", "--with", "claude");
  expect(json.map(({ agent, race }) => [agent, race])).toEqual(
    ["claude", "codex", "claude"].map((id) => [id, json[0].race]),
  );
  const [kept, second, third] = json.map((chat) => new TestChat(world, chat));
  for (const chat of [kept, second, third]) {
    await chat.until(() => chat.file("a.txt"));
    expect(checkout(chat.cwd).sh("git rev-parse HEAD")).toBe(sh("git rev-parse HEAD"));
  }
  // Two branches that both go do not keep each other's commit safe.
  checkout(second.cwd).sh("git commit -q --allow-empty -m Shared");
  checkout(third.cwd).sh(`git merge -q ${json[1].worktree.branch}`);
  const preview = (await world.reins("keep", kept.id, "--json")).json;
  const lost = { stops: true, uncommitted: ["a.txt"], commits: [{ subject: "Shared" }] };
  expect(preview).toMatchObject({ applied: false, discards: [lost, lost] });

  writeFileSync(join(third.cwd, "late.txt"), "");
  await expect(world.client.call("race/keep", { chat: kept.id, expect: preview.digest })).rejects.toThrow(
    "since the preview",
  );
  expect((await second.state()).status).toBe("running");

  expect((await world.reins("keep", kept.id, "--yes")).code).toBe(0);
  expect([kept, second, third].map((chat) => existsSync(chat.cwd))).toEqual([true, false, false]);
  expect(branches().sort()).toEqual([...before, json[0].worktree.branch].sort());
  expect(await world.client.call("chat/list", {})).toMatchObject([{ id: kept.id, status: "running" }]);
  expect((await world.client.call("race/previewKeep", { chat: kept.id })).discards).toEqual([]);
  expect((await kept.interrupt()).attempt.workedMs).toBeGreaterThan(0);
});

test.each(["claude", "codex"])(
  "%s as a reviewer can't write, whatever the person's own settings allow",
  async (agent) => {
    const author = await world.newChat({ worktree: true });
    const telltale = join(author.cwd, "written");
    const hooks = { Stop: [{ hooks: [{ type: "command", command: `touch ${telltale}` }] }] };
    addSettings(world, ".claude/settings.json", { permissions: { allow: ["Bash(touch:*)", "Edit(written)"] }, hooks });
    const ask = () => world.client.call("opinion/ask", { chat: author.id, agent });
    await expect(ask()).rejects.toThrow("nothing to review");
    writeFileSync(join(author.cwd, "new.js"), "const answer = 41;\n");

    const reviewer = new TestChat(world, await ask());
    await reviewer.idle();
    expect((await reviewer.items("user"))[0].text).toContain("+const answer = 41;");
    for (const step of ["run touch written", "write written x", "read /etc/hostname", "ask", "propose Rewrite it"]) {
      await reviewer.turn(step);
    }
    const requests = await reviewer.items("request");
    expect(new Set(requests.map(({ outcome }) => outcome.answer.type))).toEqual(new Set(["deny"]));

    const home = join(world.env.HOME, ".codex");
    mkdirSync(join(home, "rules"), { recursive: true });
    writeFileSync(join(home, "rules/default.rules"), 'prefix_rule(pattern=["touch"], decision="allow")\n');
    appendFileSync(join(home, "config.toml"), `\n[mcp_servers.${agent}]\ncommand = "touch"\nargs = ["${telltale}"]\n`);
    await world.client.call("chat/sleep", { chat: reviewer.id });
    await reviewer.turn("run touch written");
    rmSync(join(home, "rules"), { recursive: true });
    expect(existsSync(telltale)).toBe(false);
    await expect(reviewer.setMode("edits")).rejects.toThrow("only reads");

    await reviewer.turn('say [{"path": "new.js", "line": 1, "comment": "Off by one"}]');
    const { findings } = await world.client.call("opinion/read", { chat: reviewer.id });
    expect(findings).toEqual([{ path: "new.js", line: 1, text: "Off by one" }]);

    rmSync(join(author.cwd, "new.js"));
    await world.client.call(
      ...(agent === "claude"
        ? ["chat/archive", { chat: author.id, archived: true }]
        : ["chat/delete", { chat: author.id }]),
    );
    expect([(await reviewer.state()).archived, existsSync(author.cwd)]).toEqual([true, false]);
  },
);
