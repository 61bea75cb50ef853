// From the start of a navigation to Home's newest row on screen, and what a streaming chat then redraws.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { type Bench, openWorld } from "../support/bench.ts";
import { openPage, timeToOpen } from "../support/page.ts";
import { seedChats } from "../support/seed.ts";
import { inTurns } from "../support/timing.ts";

const ROUNDS = 9;
const ROWS = 'a[href^="/chat/"]';

export async function measure(bench: Bench) {
  const few = await home(bench, 20, 4);
  const many = await home(bench, 2_000, 40);
  const ms = await inTurns(ROUNDS, { few: few.open, many: many.open });
  const baseline = { what: "20 chats", value: ms.few };
  bench.report({
    what: "Open Home, 2,000 chats in 40 workspaces",
    value: ms.many,
    unit: "ms",
    baseline,
    atMostTimes: 1.3,
  });

  const { world, page } = many;
  await page.goto(world.host.url);
  await page
    .getByRole("main")
    .getByRole("button", { name: /^More chats \(\d{3}\)/ })
    .first()
    .waitFor();
  const steps = Array(5).fill("stream 40 20 ;; read hello-world.js").join(" ;; ");
  const chat = await world.newChat({
    title: "Streaming",
    prompt: `${steps} ;; say Finished ;; run sleep 600`,
    mode: "full",
  });
  const row = page.locator(`main [data-row="${chat.id}"]`);
  await row.getByText("hello-world.js").waitFor();
  const redrawn = await watchRows(page, chat.id);
  await row.getByText("sleep 600").waitFor();
  const { own, others } = await redrawn();
  if (!own) throw new Error("The streaming chat's own row was not seen to be redrawn.");
  bench.report({ what: "Other rows redrawn while one chat streams", value: others, unit: "rows", atMost: 0 });
}

/** The chats are spread over worktrees, ten to a repository, and each worktree has a change. */
async function home(bench: Bench, count: number, workspaces: number) {
  const world = await openWorld(bench, { host: false });
  const folders = [];
  let main = "";
  for (let index = 0; index < workspaces; index++) {
    if (index % 10 === 0) main = await world.repository();
    const path = join(world.root, `work-${index}`);
    const script = `git worktree add -qb work-${index} "$0" && echo more >> "$0/hello-world.js"`;
    execFileSync("sh", ["-c", script, path], { cwd: main, env: world.env });
    folders.push({ cwd: path, worktree: { path, branch: `work-${index}`, source: main } });
  }
  const ids = seedChats(
    world,
    Array.from({ length: count }, (_, index) => ({ items: 5, ...folders[index % workspaces] })),
  );
  await world.startHost();
  const page = await openPage(bench, world);
  // A host that has been in use has read its workspaces before.
  await page.getByRole("heading", { name: `Ready to review ${workspaces}` }).waitFor({ timeout: 120_000 });
  await page.goto("about:blank");
  return { world, page, open: () => timeToOpen(page, world.host.url, ids.at(-1)) };
}

/** React gives an element new props whenever it draws it, whether or not the page changes. */
async function watchRows(page: Page, chat: string) {
  const compare = await page.evaluateHandle((selector) => {
    const propsOf = (row) => row[Object.keys(row).find((key) => key.startsWith("__reactProps"))];
    const before = [...document.querySelectorAll(selector)].map((row) => [row, propsOf(row), row.textContent]);
    // A row whose age has moved on meanwhile had a cause of its own.
    return () =>
      before.map(([row, props, text]) => ({
        href: row.href,
        isRedrawn: propsOf(row) !== props,
        isSame: row.textContent === text,
      }));
  }, ROWS);
  return async () => {
    const rows = (await compare.evaluate((run) => run())).filter(({ isRedrawn }) => isRedrawn);
    const own = rows.filter(({ href }) => href.endsWith(chat));
    return { own: own.length, others: rows.filter((row) => !own.includes(row) && row.isSame).length };
  };
}
