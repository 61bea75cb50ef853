import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findProgram } from "../../scripts/programs.mjs";
import { dialLocal } from "../../src/client/local.ts";
import { REINS } from "../support/cli.ts";
import { pairDevice } from "../support/devices.ts";
import { isAlive } from "../support/processes.ts";
import { ShellViewer } from "../support/shell-viewer.ts";
import { Terminal } from "../support/terminal.ts";
import { until } from "../support/until.ts";
import { sharedWorld } from "../support/world.ts";

const world = sharedWorld({ env: { SHELL: "/bin/bash" } });

const open = async (chat, client = world.client) => (await client.call("shell/open", { chat: chat.id })).id;
const startChild = async (viewer: ShellViewer) =>
  Number(await viewer.run("nohup sleep 600 & echo child=$!", /child=(\d+)/));

test("a phone and a desk share the person's own shell, and the one that typed last sets the size", async () => {
  const cwd = await world.repository();
  const chat = await world.newChat({ cwd, worktree: true });
  const shell = await open(chat);
  const desk = new ShellViewer(world.client, shell, { cols: 200, rows: 40 });
  const facts = 'echo "<$PWD $REINS_ROOT $REINS_PORT $(env | grep -cE "^REINS_(RUN|CHAT|TERMINAL)=")>"';
  expect((await desk.run(facts, /<(\/.*)>/)).split(" ")).toEqual([
    (await chat.state()).worktree.path,
    cwd,
    expect.stringMatching(/^2\d{3}0$/),
    "0",
  ]);
  // Only a person may list the devices.
  expect(await desk.run(`${process.execPath} ${REINS} devices; echo code=$?`, /code=(\d)/)).toBe("0");

  const device = await pairDevice(world);
  const phone = new ShellViewer(device, shell, { cols: 50, rows: 20 });
  await phone.shows("code=0");
  expect(phone.terminal.cols).toBe(200);
  expect(await phone.run("echo phone $(stty size)", /phone (\d+ \d+)/)).toBe("20 50");
  await desk.shows("phone 20 50");
  expect(desk.terminal.cols).toBe(50);
  expect(await desk.run("echo desk $(stty size)", /desk (\d+ \d+)/)).toBe("40 200");
  await phone.shows("desk 40 200");
  // Neither was redrawn, and each size was set once.
  for (const { shown } of [desk, phone])
    expect(shown.filter((type) => type !== "output")).toEqual(["screen", "size", "size"]);

  await world.client.call("device/update", { device: device.id, role: "approve" });
  await expect(phone.link.ended).rejects.toThrow();
  const { stream } = await world.client.open("shell/attach", { shell, room: { cols: 80, rows: 24 } });
  await stream.write(Buffer.from('{"type":"room","cols":1e9,"rows":1}'));
  expect((await stream.closed).message).toContain("not a message for a shell");

  // A paste that is far longer than a terminal's buffer, into a program that echoes it.
  await desk.run("stty -echo; echo ready$?; tee pasted; echo closed$?", /(ready0)/);
  const paste = "é😀 a long line of text\n".repeat(8_000);
  desk.link.type(`${paste}\x04`);
  await desk.shows("closed0");
  expect(chat.file("pasted") === paste).toBe(true);

  const child = await startChild(desk);
  expect((await world.reins("discard", chat.id, "--yes")).code).toBe(0);
  expect([await desk.link.ended, isAlive(child)]).toMatchObject([{ exitCode: null }, false]);
  await expect(open(chat)).rejects.toThrow("archived");
});

test("while `yes` floods a slow link, a request is answered, Ctrl+C works, and little is under way", async () => {
  const chat = await world.newChat({ mode: "ask", prompt: "run touch allowed" });
  // This link delivers 1 kB of a stream each 10 ms.
  let [backlog, mostBacklog] = [0, 0];
  const dial = async () => {
    const wire = await dialLocal(world.paths);
    let line = Promise.resolve();
    const delayed = (deliver) => (data) => {
      backlog += data.length;
      mostBacklog = Math.max(mostBacklog, backlog);
      line = line.then(async () => {
        await new Promise((resolve) => setTimeout(resolve, data.length / 100));
        backlog -= data.length;
        deliver(data);
      });
    };
    const listen = wire.listen.bind(wire);
    wire.listen = (to) => listen({ ...to, message: delayed(to.message), packet: delayed(to.packet) });
    return wire;
  };
  const slow = await world.connect({ dial });
  const viewer = new ShellViewer(slow, await open(chat));
  await chat.request();
  viewer.link.type("yes\r");
  // Once it lags, it is sent screens in place of the output.
  await until(() => viewer.shown.slice(-3).join() === "screen,screen,screen");
  await slow.call("chat/answer", { chat: chat.id, answer: { type: "allow" } });
  viewer.link.type("\x03");
  expect(await viewer.run("echo stopped=$?", /stopped=(\d+)/)).toBe("130");
  expect(mostBacklog).toBeLessThan(100_000);
  await chat.idle();
  expect(chat.file("allowed")).toBe("");

  // The workspace's shell lasts until its last chat is gone.
  const child = await startChild(viewer);
  const other = await world.newChat({ cwd: (await chat.state()).cwd });
  await world.client.call("chat/delete", { chat: chat.id });
  expect(await world.client.call("shell/list", { chat: other.id })).toHaveLength(1);
  await world.client.call("chat/archive", { chat: other.id, archived: true });
  expect([await world.client.call("shell/list", { chat: other.id }), isAlive(child)]).toEqual([[], false]);
});

test("`reins shell` attaches, leaves the shell running, and exits with its code", async () => {
  const chat = await world.newChat();
  const attach = (...args) =>
    new Terminal(process.execPath, [REINS, "shell", chat.id, ...args], { env: world.env, cwd: world.root });
  const first = attach();
  await first.shows(/[$#]$/);
  first.press("kept=yes; printf '\\e]52;c;aGk=\\a'; stty size\r");
  await first.shows("40 120");
  expect(first.output).not.toContain("\x1b]52");
  first.press("\x1d");
  expect(await first.exited).toBe(0);

  const second = attach("--number", "1");
  await second.shows("40 120");
  second.press("[ $kept = yes ] && exit 7\r");
  expect(await second.exited).toBe(7);
  expect((await world.reins("shell", chat.id)).stderr).toContain("needs a terminal");
});

test.skipIf(!findProgram("vim"))(
  "Vim outlives a restart with the same screen and no stray replies, until `reins stop`",
  async () => {
    const chat = await world.newChat();
    const shell = await open(chat);
    const client = await world.connect({ reconnect: true });
    const viewer = new ShellViewer(client, shell);
    const child = await startChild(viewer);
    expect(await viewer.run("printf '\\e[c'; read -rsd c reply; echo got $reply | cat -v", /got \^\[\[(.*)/)).toBe(
      "?1;2",
    );
    viewer.link.type(`${findProgram("vim")} -N -u NONE -n notes\r`);
    await viewer.shows(/^~$/m);
    viewer.link.type("ifirst");
    await viewer.shows(/^first\n.*INSERT/s);

    expect((await world.reins("restart")).code).toBe(0);
    await until(() => viewer.shown.filter((type) => type === "screen").length === 2);
    const late = new ShellViewer(client, shell);
    await until(() => late.text().includes("first") && late.text() === viewer.text());
    viewer.link.type(" second\x1b:wq\r");
    await late.shows("[?1;2");
    expect(readFileSync(join((await client.call("chat/get", { chat: chat.id })).cwd, "notes"), "utf8")).toBe(
      "first second\n",
    );
    expect(viewer.replies + late.replies).toBe("");

    await world.stopAndStartHost();
    expect([await world.client.call("shell/list", { chat: chat.id }), isAlive(child)]).toEqual([[], false]);
  },
);
