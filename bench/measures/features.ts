// Every other feature, through the command line and the app, at its usual size and at ten times that.
import { randomBytes, randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { button, chooseInMenu, composer } from "../../tests/support/browser.ts";
import { TestChat } from "../../tests/support/chat.ts";
import { pairDevice } from "../../tests/support/devices.ts";
import { type Bench, openWorld } from "../support/bench.ts";
import { openPage } from "../support/page.ts";
import { PACKAGES, realRepository, spread } from "../support/real-files.ts";

/** The first run loads what is loaded on first use, and does not count. */
const SCALES = [1, 1, 10];
const SOURCE = readFileSync(join(PACKAGES, "playwright-core/types/types.d.ts"), "utf8");

/** Each part sets up a job of `n` times the usual size, and times its features with `cli`, `app` and `time`. */
const PARTS = {
  /** A turn changes 30 of 500 files, and then the person changes them too. */
  async changes({ world, cli, time }, n) {
    const { cwd, sh, sources } = await realRepository(world, 500 * n);
    const paths = spread(sources, 30 * n);
    const chat = await world.newChat({ cwd, mode: "full" });
    writeFileSync(join(cwd, ".git/chosen"), paths.join("\n"));
    await chat.turn("run xargs sed -i '1i // By the agent' < .git/chosen");
    await cli("diff", "diff", chat.id);
    await cli("undo", "undo", chat.id, "--yes", "--pick-all");
    await cli("redo", "redo", chat.id, "--yes");
    sh("xargs sed -i '$a // By the person' < .git/chosen");
    await cli("undo under later edits", "undo", chat.id, "--yes", "--pick-all");
    await cli("redo under later edits", "redo", chat.id, "--yes");
    await cli("commit beside later edits", "commit", chat.id, ...paths, "-m", "The turn");
    const scope = { chat: chat.id, view: "uncommitted" };
    const files = (await world.client.call("review/list", scope)).files.map(({ path, version }) => ({ path, version }));
    const { id } = await time("revert", () => world.client.call("review/revert", { ...scope, files }));
    await time("put back", () => world.client.call("review/restore", { chat: chat.id, id }));
    await cli("commit --all", "commit", chat.id, "--all", "-m", "The rest");
    sh("xargs sed -i '$a // By the person, first' < .git/chosen");
    const second = await world.newChat({ cwd, mode: "full" });
    await second.turn("run xargs sed -i '1i // By the agent, second' < .git/chosen");
    await cli("commit over earlier edits", "commit", second.id, ...paths, "-m", "Its lines alone");
  },

  /** There are 500 files and 50 branches. A branch has 5 commits, and so has its base. */
  async merge({ world, cli }, n) {
    const { cwd, sh, sources } = await realRepository(world, 500 * n);
    const paths = spread(sources, 10 * n);
    const commitEach = (some, folder) =>
      sh(`for file in ${some.join(" ")}; do echo // >> $file; git commit -qm Edit $file; done`, folder);
    const chat = await cli("new --worktree", "new", "--worktree", "--cwd", cwd, "--json");
    commitEach(paths.slice(0, 5 * n), chat.cwd);
    commitEach(paths.slice(5 * n), cwd);
    await cli("branch", "branch", chat.id);
    await cli("diff --branch", "diff", chat.id, "--branch");
    await cli("update", "update", chat.id);
    await cli("archive a worktree", "archive", chat.id);
    await cli("archive --undo", "archive", chat.id, "--undo");
    await cli("merge", "merge", chat.id);
    await cli("discard", "discard", chat.id, "--yes");
  },

  /** Two branches wait to land. */
  async queue({ world, cli }, n) {
    const { cwd, sh, sources } = await realRepository(world, 100);
    const chats = [];
    for (const path of spread(sources, 2 * n)) {
      const chat = await world.newChat({ cwd, worktree: true });
      sh(`echo // >> ${path}; git commit -qam Edit`, chat.cwd);
      chats.push(chat.id);
    }
    await cli("merge a queue", "merge", ...chats);
  },

  /** There are 50 sessions from a terminal. One has 50 turns, each of which reads 12 kB of source. */
  async history({ world, cli, app, open, page }, n) {
    const recorded = await world.newChat({ cwd: await world.repository({ "source.ts": SOURCE.slice(0, 12_000) }) });
    await recorded.turn("read source.ts ;; say That is the source.");
    const { agentSessionId } = await world.client.call("chat/sleep", { chat: recorded.id });
    const path = join(
      world.env.CLAUDE_CONFIG_DIR,
      "projects",
      recorded.cwd.replace(/\W/g, "-"),
      `${agentSessionId}.jsonl`,
    );
    const write = (turns) => {
      const id = randomUUID();
      writeFileSync(join(dirname(path), `${id}.jsonl`), repeated(readFileSync(path, "utf8"), turns, id));
      return id;
    };
    for (let count = 1; count < 50 * n; count++) write(2);
    const session = write(50 * n);
    await cli("sessions", "sessions");
    await open("/settings");
    await app("Terminal sessions", () => open("/sessions"), page.getByRole("region", { name: /repository-/ }));
    const chat = await cli("import", "import", session, "--json");
    await cli("show", "show", chat.id);
    await cli("export", "export", chat.id);
    await cli("ledger", "ledger", chat.id);
    await cli("search", "search", "browser context");
    await button(page, "Search").click();
    const hit = page.getByRole("option").filter({ hasText: /microsoft/i });
    await app("Search", () => page.getByRole("combobox").fill("microsoft"), hit);
    await page.keyboard.press("Escape");
    const fork = await cli("fork", "fork", chat.id, "--json");
    await cli("rewind", "rewind", chat.id, (await new TestChat(world, chat).items("user")).at(-2).id);
    await cli("archive", "archive", chat.id);
    await cli("delete", "delete", fork.id);
  },

  /** There are 500 files, a folder of 100, and a file of 45 kB, in lines and as one line. */
  async files({ world, app, open, page }, n) {
    const { cwd, sh } = await realRepository(world, 500 * n);
    sh(`mkdir flat; cd flat; seq -f 'entry-%g.txt' ${100 * n} | xargs touch`);
    writeFileSync(join(cwd, "lines.ts"), SOURCE.slice(0, 45_000 * n));
    writeFileSync(join(cwd, "line.ts"), SOURCE.slice(0, 45_000 * n).replaceAll("\n", " "));
    await open(`/chat/${(await world.newChat({ cwd })).id}`);
    const suggestion = page.getByRole("option", { name: /^lines\.ts/ });
    await app("File suggestions", () => composer(page).fill("@lines.t"), suggestion);
    await composer(page).fill("");
    const top = page.getByRole("navigation", { name: "Path" }).locator("button").first();
    const press = (text) => () =>
      page.locator(`aside button:text-is("${text}"), aside button:has(:text-is("${text}"))`).click();
    await app("Files", () => chooseInMenu(page, "Files"), page.getByText("flat", { exact: true }));
    await app("A folder", press("flat"), page.getByText("entry-1.txt"));
    for (const [name, what] of Object.entries({ "lines.ts": "a file", "line.ts": "one long line" })) {
      await top.click();
      await app(`View ${what}`, press(name), page.locator(`section[aria-label="${name}"]`));
      const editor = page.locator("aside [role=textbox]");
      await app(`Edit ${what}`, press("Edit"), editor);
      await editor.focus();
      await app(`A key in ${what}`, () => page.keyboard.press("x"), editor);
      await app(`Save ${what}`, press("Save"), page.locator('aside button:text-is("Done")'));
      await press("Done")();
    }
  },

  /** A turn changes 30 files, or every tenth line of one file of 45 kB. */
  async review({ world, app, open, page }, n) {
    const { cwd, sources } = await realRepository(world, 500 * n);
    writeFileSync(join(cwd, ".git/chosen"), spread(sources, 30 * n).join("\n"));
    const jobs = {
      "many files": [cwd, "xargs sed -i '1i // By the agent' < .git/chosen"],
      "one huge diff": [
        await world.repository({ "a.ts": SOURCE.slice(0, 45_000 * n) }),
        "sed -i '1~10s/$/ By the agent/' a.ts",
      ],
    };
    for (const [what, [cwd, command]] of Object.entries(jobs)) {
      const chat = await world.newChat({ cwd, mode: "full" });
      await chat.turn(`run ${command}`);
      await open(`/chat/${chat.id}`);
      const line = page.locator("aside section").getByText("By the agent");
      const show = (selector) => async () => {
        await page.locator(selector).click();
        // A long diff opens when it is asked for.
        const toggle = page.locator("aside section button[aria-expanded]").first();
        if ((await toggle.getAttribute("aria-expanded")) === "false") await toggle.click();
      };
      await app(`Review ${what}`, show('button[aria-label="Changes"]'), line);
      await app(`Uncommitted, ${what}`, show('aside button:text-is("Uncommitted")'), line);
    }
  },

  /** There are two attachments of 1 MB, 10 schedules, a check that prints 1 MB, and one more device. */
  async rest({ world, cli, app, open, page }, n) {
    const chat = await world.newChat();
    mkdirSync(join(chat.cwd, "files"));
    const files = Array.from({ length: 2 * n }, (_, index) => join(chat.cwd, "files", `${index}.bin`));
    const renew = () => files.map((file) => writeFileSync(file, randomBytes(1e6)));
    await open(`/chat/${chat.id}`);
    renew();
    const lastTile = page.getByRole("list", { name: "Attachments" }).getByText(`${files.length - 1}.bin`);
    await app("Attach", () => page.locator("input[type=file]").setInputFiles(files), lastTile);
    renew();
    await cli("send --attach", "send", chat.id, "say hi", ...files.flatMap((file) => ["--attach", file]));
    await chat.idle();

    const print = `for round in $(seq ${n}); do cat ${join(PACKAGES, "playwright-core/types/types.d.ts")}; done`;
    await world.reins("commands", chat.cwd, "--check", print);
    await cli("check", "check", chat.id);
    await cli("run", "run", chat.id, print);

    const schedules = [];
    for (let index = 1; index <= 10 * n; index++) {
      const newChat = { cwd: chat.cwd, prompt: `say chore ${index}` };
      schedules.push(await world.client.call("schedule/add", { cron: `${index % 60} 3 1 1 *`, newChat }));
    }
    await cli("schedule list", "schedule", "list");
    await app("Schedules", () => open("/schedules"), page.locator("main").getByText(`say chore ${10 * n}`));
    for (const { id } of schedules) await world.client.call("schedule/remove", { schedule: id });

    for (let count = 0; count < n; count++) await pairDevice(world);
    await cli("pair", "pair");
    await app("Settings", () => open("/settings"), page.locator("main").getByText("This device"));
    await cli("doctor", "doctor");
  },
};

export async function measure(bench: Bench) {
  const { part } = bench;
  if (part && !PARTS[part]) throw new Error(`The parts are ${Object.keys(PARTS).join(", ")}.`);
  const world = await openWorld(bench, { model: { record: false } });
  const page = await openPage(bench, world);
  async function open(path) {
    await page.evaluate((path) => {
      history.pushState(null, "", path);
      dispatchEvent(new PopStateEvent("popstate"));
    }, path);
    // Opening a chat has its own measure, and reads the branch for a moment longer.
    if (path.startsWith("/chat/")) await delay(400);
  }

  for (const name of part ? [part] : Object.keys(PARTS)) {
    const times = new Map<string, number[]>();
    async function time(what, work) {
      const start = performance.now();
      const result = await work();
      const taken = performance.now() - start;
      times.set(what, [...(times.get(what) ?? []), taken]);
      return result;
    }
    async function cli(what, ...args) {
      const { code, stdout, stderr, json } = await time(`reins ${what}`, () => world.reins(...args));
      if (code) throw new Error(`\`reins ${what}\` failed: ${stderr || stdout}`);
      return json;
    }
    const app = (what, act, shown) =>
      time(`App: ${what}`, async () => {
        await act();
        await shown.first().waitFor();
        await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))));
      });
    for (const n of SCALES) {
      await open("/settings");
      await PARTS[name]({ world, page, open, time, cli, app }, n);
      await world.endAgents();
    }
    for (const [what, [, usual, value]] of times) {
      const baseline = { what: "the usual size", value: usual };
      bench.report({ what: `${name}: ${what}`, value, unit: "ms", baseline, atMostTimes: 10 });
    }
  }
}

/** Repeats the one turn of a Claude Code transcript, each time with ids of its own, as the session `sessionId`. */
function repeated(transcript: string, turns: number, sessionId: string): string {
  const messages = transcript.split("\n").filter((line) => /"type":"(user|assistant)"/.test(line));
  let text = "";
  let parentUuid = null;
  for (let turn = 0; turn < turns; turn++) {
    for (const line of messages) {
      const entry = JSON.parse(line.replace(/"(msg|toolu)_/g, `$&${turn}_`));
      const uuid = randomUUID();
      text += `${JSON.stringify({ ...entry, entrypoint: "cli", sessionId, parentUuid, uuid })}\n`;
      parentUuid = uuid;
    }
  }
  return text;
}
