import { execFileSync } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { parseLink } from "../../src/channel/link.ts";
import { download, upload } from "../../src/client/transfers.ts";
import { card, composer, send, sharedBrowser, timeline } from "../support/browser.ts";
import { REINS } from "../support/cli.ts";
import { Terminal } from "../support/terminal.ts";
import { until } from "../support/until.ts";
import { ownWorld, World } from "../support/world.ts";
import { spawnRelay } from "./processes.ts";
import { pairedClient, startWithRelay, tamperingProxy } from "./rig.ts";

const TOKEN = "token-of-the-relay";
const world = new World();
const browser = sharedBrowser();
const passOn = ({ data }) => [data];
let relay: Awaited<ReturnType<typeof spawnRelay>>;
let man: Awaited<ReturnType<typeof tamperingProxy>>;

beforeAll(async () => {
  relay = await spawnRelay([], { env: { REINS_RELAY_TOKEN: TOKEN } });
  man = await tamperingProxy(relay.url);
  await world.open({ host: false });
  await startWithRelay(world, man.url, { REINS_RELAY_TOKEN: TOKEN });
});
afterEach(() => {
  man.tamper = passOn;
  return world.endAgents();
});
afterAll(async () => {
  await world.close();
  man.close();
  await relay.kill();
});

/** Applies `change` to the next frame that a device sends (`inward`) or gets, once `skip` frames have passed. */
function tamperOnce(inward: boolean, change, skip = 0) {
  man.tamper = (passing) => {
    if (passing.path !== "/channel" || passing.inward !== inward || skip-- > 0) return [passing.data];
    man.tamper = passOn;
    return change(passing.data);
  };
}

test("Chromium pairs through the relay and approves a plan, and the relay sees no plain text", async () => {
  const chat = await world.newChat({ mode: "plan" });
  const { link } = (await world.reins("pair", "--json")).json;
  expect(link).toContain(`${man.url}/#pair=`);
  const page = await browser.blank({ phone: true });
  await page.goto(link.replace("/#", `/chat/${chat.id}#`));
  await send(page, "plan Paint the marmalade fence");
  await card(page).getByText("Paint the marmalade fence").waitFor();
  await card(page)
    .getByRole("button", { name: /^Approve/ })
    .click();
  await chat.until(({ mode }) => mode === "ask");
  await card(page)
    .getByRole("button", { name: /^Allow/ })
    .first()
    .click();
  await until(() => chat.file("plan-done.txt") !== undefined);
  await page.reload();
  await timeline(page).getByText("marmalade").first().waitFor();

  const recording = Buffer.concat(man.recording);
  expect(recording.length).toBeGreaterThan(10_000);
  for (const secret of ["marmalade", "jsonrpc", "plan-done", chat.cwd, parseLink(link).secret, TOKEN]) {
    expect(recording.includes(secret), secret).toBe(false);
  }
});

test("frames that are altered, replayed, reordered or dropped cause a reconnect and nothing else", async () => {
  const chat = await world.newChat({ prompt: "hang" });
  const phone = await pairedClient(world);
  const { view } = phone.openChat(chat.id);
  await until(() => view.get()?.items.length);
  const faults = {
    altered: () => (frame) => [frame.map((byte, index) => (index === 3 ? byte ^ 1 : byte))],
    replayed: () => (frame) => [frame, frame],
    dropped: () => () => [],
    reordered: (inward) => (first) => {
      tamperOnce(inward, (second) => [second, first]);
      return [];
    },
  };
  const sent = [];
  for (const [name, fault] of Object.entries(faults)) {
    for (const inward of [true, false]) {
      const dials = man.dials;
      const prompt = `${name} ${inward}`;
      const send = () => phone.call("chat/send", { chat: chat.id, key: prompt, prompt });
      sent.push(prompt);
      tamperOnce(inward, fault(inward));
      await Promise.allSettled([send(), phone.call("host/ping", {})]);
      await until(() => man.dials > dials);
      await phone.ready();
      await send();
    }
  }
  expect((await chat.state()).queue.map(({ text }) => text)).toEqual(sent);
  await expect.poll(() => view.get().chat.queue.map(({ text }) => text)).toEqual(sent);
});

test("an answer passes an upload, which goes on from where a lost connection left it", async () => {
  const chat = await world.newChat({ mode: "ask", prompt: "run touch x" });
  const phone = await pairedClient(world);
  await chat.request();
  const bytes = randomBytes(1_500_000);
  const progress = [];
  const dials = man.dials;
  tamperOnce(true, () => "cut", 80);
  const onProgress = (fraction) => progress.push(fraction);
  const uploading = upload(phone, { id: randomUUID(), name: "big.bin", bytes: new Blob([bytes]), onProgress });
  await phone.call("chat/answer", { chat: chat.id, answer: { type: "allow" } });
  expect(progress.at(-1) ?? 0).toBeLessThan(0.5);
  const copy = await download(phone, await uploading);
  expect(bytes.equals(Buffer.from(await copy.arrayBuffer()))).toBe(true);
  expect(progress).toEqual(progress.toSorted((a, b) => a - b));
  expect(man.dials).toBeGreaterThan(dials);
});

test("another machine's command line connects, and --host means the right machine for each path", async () => {
  const laptop = await ownWorld({ host: false });
  const there = (...args) => laptop.reins(...args, "--host", "desk");
  const { link } = await world.client.call("host/pair", {});
  expect(await laptop.reins("connect", link.slice(0, -3), "--name", "desk")).toMatchObject({ code: 2 });
  expect(await laptop.reinsWith({ input: `${link}\r\n` }, "connect", "-", "--name", "Desk")).toMatchObject({ code: 0 });
  expect(statSync(join(laptop.paths.home, "hosts/desk.json")).mode & 0o777).toBe(0o600);
  const [spent, unknown, noFolder, fromAgent] = await Promise.all([
    laptop.reins("connect", link, "--name", "again"),
    laptop.reins("list", "--host", "again"),
    there("new", "hi"),
    laptop.reinsWith({ env: { REINS_CHAT: "chat" } }, "list", "--host", "desk"),
  ]);
  expect(spent).toMatchObject({ code: 1, stderr: expect.stringContaining("already used") });
  expect(unknown).toMatchObject({ code: 1, stderr: expect.stringContaining("Known: desk.") });
  expect(noFolder).toMatchObject({ code: 2, stderr: expect.stringContaining("folder on desk by its full path") });
  expect(fromAgent).toMatchObject({ code: 1, stderr: expect.stringContaining("An agent can't") });

  const { json: chat } = await there("new", "run touch $REINS_RELAY_TOKEN.made", "--cwd", "~", "--json");
  expect(chat.cwd).toBe(world.env.HOME);
  const [waited, hosts] = [await there("wait", chat.id), await laptop.reins("hosts", "--json")];
  expect(waited).toMatchObject({ code: 3, stdout: expect.stringContaining("reins answer --host desk ") });
  expect(hosts.json).toEqual([{ name: "desk", url: man.url, online: true, waiting: 1 }]);

  // The host takes the prompt, and the reply is lost: it follows those to the handshake, the hello and the upload.
  tamperOnce(false, () => "cut", 4);
  const dials = man.dials;
  writeFileSync(join(laptop.root, "note.txt"), "from the laptop");
  expect(await there("send", chat.id, "say once", "--attach", "note.txt")).toMatchObject({ code: 0 });
  expect(man.dials).toBeGreaterThan(dials + 1);
  const { queue } = await world.client.call("chat/get", { chat: chat.id });
  expect(queue).toMatchObject([{ text: "say once", attachments: [{ name: "note.txt", size: 15 }] }]);

  expect(await laptop.reins("--host", "desk", "answer", chat.id, "--allow")).toMatchObject({ code: 0 });
  // The agent does not have the token.
  await until(() => existsSync(join(world.env.HOME, ".made")));
  expect(existsSync(laptop.paths.journal)).toBe(false);
  const listed = async () => JSON.stringify(await world.client.call("device/list", {}));
  expect(await listed()).toContain("Command line on");
  await laptop.reins("disconnect", "desk");
  expect(await listed()).not.toContain("Command line on");
  expect(existsSync(join(laptop.paths.home, "hosts/desk.json"))).toBe(false);
});

test("a shell and a forward to ::1 work through the relay, outlive a lost link, and end with their device", async () => {
  const laptop = await ownWorld({ host: false });
  const chat = await world.newChat();
  await laptop.reins("connect", (await world.client.call("host/pair", {})).link, "--name", "desk");
  const server = createServer((_request, response) => response.end("loquat"));
  await once(server.listen(0, "::1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const there = (name, ...args) =>
    new Terminal(process.execPath, [REINS, name, chat.id, ...args, "--host", "desk"], {
      env: laptop.env,
      cwd: laptop.root,
    });
  const [shell, forward] = [there("shell"), there("forward", String(server.address().port), "--local", "0")];
  await Promise.all([forward.shows("leads to"), shell.shows(/[$#]$/)]);
  const [url] = /http:\S+/.exec(forward.text());
  const get = async () => (await fetch(url, { headers: { connection: "close" } })).text();
  shell.press("echo kum$((6*7))quat\r");
  await shell.shows("kum42quat");
  tamperOnce(true, () => "cut");
  await get().catch(() => {});
  expect(await get()).toBe("loquat");
  for (const plain of ["loquat", "kum42quat"]) expect(Buffer.concat(man.recording).includes(plain)).toBe(false);

  const device = (await world.client.call("device/list", {})).find(({ name }) => name.startsWith("Command line"));
  await world.client.call("device/revoke", { device: device.id });
  expect(await Promise.all([shell.exited, forward.exited])).toEqual([1, 1]);
});

test("the relay and its token outlast a restart, and an app on a bare static server brings its policy", async () => {
  const root = join(dirname(REINS), "../web");
  const files = new Hono().get("*", serveStatic({ root }));
  const server = createServer(getRequestListener(files.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const app = `http://127.0.0.1:${server.address().port}`;

  const { json: restarted } = await world.reins("restart", "--app-url", app, "--json");
  expect(restarted.relay.url).toBe(man.url);
  world.client = await until(
    () => world.connect(),
    (client) => client.connection.get().host.relay.connected,
  );
  const { link } = await world.client.call("host/pair", {});
  expect(parseLink(link)).toMatchObject({ app, url: man.url });
  const flags = execFileSync("ps", ["-ww", "-o", "args=", "-p", `${world.host.pid},${restarted.pid}`]);
  expect([flags, link, readFileSync(world.paths.log)].join()).not.toContain(TOKEN);

  const page = await browser.blank({ installed: true });
  await page.goto(link);
  await page.getByRole("navigation", { name: "Chats" }).waitFor();
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  // This server has no such file, as for the address that a notification opens.
  await page.goto(`${app}/new`);
  await composer(page).waitFor();
  const probe = await page.context().newPage();
  await probe.goto(app);
  const blocked = probe.evaluate(
    (src) =>
      new Promise((resolve) => {
        document.addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        Object.assign(new Image(), { src });
      }),
    `${man.url}/icon.svg`,
  );
  expect(await blocked).toBe("img-src");
});

test("status and doctor tell when the relay is gone, and --no-relay gives it up", async () => {
  const check = async () => (await world.client.call("host/check", {})).find(({ name }) => name === "Relay");
  expect((await world.reins("status")).stdout).toContain(`through the relay at ${man.url}`);
  man.close();
  await until(async () => (await world.connect()).connection.get().host.relay.problem?.includes("ECONNREFUSED"));
  expect((await world.reins("status")).stdout).toContain("Not connected to the relay");
  expect(await check()).toMatchObject({ ok: false, message: expect.stringContaining("ECONNREFUSED") });
  expect((await world.reins("restart", "--no-relay", "--json")).json).not.toHaveProperty("relay");
  world.client = await world.connect();
  expect(readFileSync(join(world.paths.home, "address.json"), "utf8")).not.toContain(TOKEN);
});
