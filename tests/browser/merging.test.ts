import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { becomes, button, composer, pick, sharedBrowser, timeline } from "../support/browser.ts";
import { TestChat } from "../support/chat.ts";
import { checkout } from "../support/checkout.ts";
import { sharedWorld } from "../support/world.ts";

const world = sharedWorld();
const browser = sharedBrowser();

/** The check needs what set-up makes, and passes while every name that a file uses is defined. */
const PROJECT = {
  ".gitignore": ".env\npackages/\n",
  ".worktreeinclude": ".env\n",
  "reins.json": JSON.stringify({ setup: "mkdir packages && cp .env packages/ready", check: "sh check.sh" }),
  "check.sh": `test -f packages/ready || exit 9
for name in $(awk 1 *.uses); do grep -qx "$name" names.txt || { echo "$name is not defined"; exit 1; }; done`,
  "names.txt": "greet\ntotal\n",
  "home.uses": "greet\n",
  "notes.txt": "First notes\n",
};

async function project() {
  const main = checkout(await world.repository(PROJECT));
  const remote = join(world.root, `${basename(main.cwd)}.git`);
  main.write(".env", "KEY=local\n");
  main.sh(`git config user.name Reins; git config user.email reins@example.invalid
    git init -q --bare ${remote}; git remote add origin ${remote}; git push -qu origin main`);
  return main;
}

/** This project runs no commands, but has a hook, so that a merge needs trust. */
async function chatBesideHook() {
  const main = await project();
  main.sh("git rm -q reins.json; git commit -qm 'Run nothing'");
  await world.client.call("commands/save", { path: main.cwd, changes: {} });
  const chat = await world.newChat({ cwd: main.cwd, worktree: true });
  const work = checkout((await chat.state()).cwd);
  work.sh("echo Mine > notes.txt; git commit -qam 'Write my notes'");
  main.sh("mkdir -p .git/hooks; echo '#!/bin/sh' > .git/hooks/post-merge; chmod +x .git/hooks/post-merge");
  return { main, work, page: await browser.paired(world, { phone: true, chat }) };
}

const branch = (page) => page.getByRole("region", { name: "Branch", exact: true });
const dialog = (page, name) => page.getByRole("dialog", { name });

async function commit(page) {
  await button(branch(page), "Commit").tap();
  await button(dialog(page, /^Commit to /), "Commit 1 file").tap();
  await dialog(page, "Review").waitFor({ state: "detached" });
}

test("one thumb takes three tasks to main, and two that break together do not both land", async () => {
  const main = await project();
  const page = await browser.paired(world, { phone: true });
  const home = () => page.getByRole("link", { name: /^All chats/ }).tap();
  await page.getByRole("textbox", { name: "Folder" }).fill(main.cwd);
  await page.getByRole("checkbox", { name: /worktree/ }).tap();
  await button(page, "Accept").tap();

  const chats = [];
  for (const task of ["edit names.txt total => sum", "write cart.uses total", "edit notes.txt First => Better"]) {
    if (chats.length) await page.getByRole("link", { name: "New chat" }).tap();
    await pick(page, "Mode", "Accept edits");
    await composer(page).fill(task.startsWith("edit") ? `read ${task.split(" ")[1]} ;; ${task}` : task);
    await button(page, "Send").tap();
    await button(branch(page), "Commit").waitFor();
    chats.push(new TestChat(world, await world.client.call("chat/get", { chat: basename(page.url()) })));
    await commit(page);
    await branch(page).getByTitle("Review what would ship").tap();
    await dialog(page, "Review").getByText(task.split(" ")[1]).first().waitFor();
    await page.goBack();
    await button(page, "Branch menu").tap();
    await page.getByRole("menuitem", { name: "Check…" }).tap();
    await button(page, "Run the check").tap();
    await page.getByRole("heading", { name: "Check passed" }).waitFor();
    await button(page, "Close").tap();
    await home();
  }
  const [rename, cart, notes] = await Promise.all(chats.map((chat) => chat.state()));
  await expect.poll(() => page.getByRole("img", { name: "Check passed" }).count()).toBe(3);

  await button(page, "Merge…").tap();
  for (const { title } of [rename, cart, notes]) await page.getByRole("checkbox", { name: title }).tap();
  await button(page, "Merge 3").tap();
  const queued = ({ title }) =>
    page.getByRole("region", { name: "Merge queue" }).getByRole("listitem", { name: title });
  await queued(notes).getByText("Merged into main", { exact: true }).waitFor();
  await button(queued(cart), "The check's log").tap();
  await queued(cart).getByText("total is not defined").waitFor();
  await page.getByRole("heading", { name: "1 chat was not merged" }).waitFor();
  await button(queued(notes), "Push main").waitFor();
  await button(page, "Merged (2)").tap();
  await expect.poll(() => page.getByRole("img", { name: "Check passed" }).count()).toBe(2);
  expect([main.read("names.txt"), main.read("notes.txt")]).toEqual(["greet\nsum\n", "Better notes\n"]);
  expect(existsSync(join(main.cwd, "cart.uses"))).toBe(false);

  await button(queued(cart), "Resolve with the agent").tap();
  await timeline(page)
    .getByText(/^echo: The project's check fails/)
    .waitFor();
  await becomes(chats[1], "idle");
  expect(JSON.stringify(world.modelCalls("check fails"))).toContain("total is not defined");
  await composer(page).fill("read cart.uses ;; edit cart.uses total => sum");
  await button(page, "Send").tap();
  await commit(page);
  await button(branch(page), "Update").tap();
  await button(branch(page), "Push").tap();
  await button(branch(page), "Merge").tap();
  await button(dialog(page, "Merge into main"), "Merge").tap();
  await button(branch(page), "Push main").tap();
  await button(dialog(page, "Push main to origin?"), "Push").tap();
  await button(branch(page), "Clean up").tap();
  await page.getByText("All its work is merged, so nothing is lost.").waitFor();
  await button(dialog(page, /^Clean up/), "Clean up").tap();
  for (const chat of [rename, notes]) {
    await button(queued(chat), "Clean up").tap();
    await button(dialog(page, /^Clean up/), "Clean up").tap();
    await queued(chat).waitFor({ state: "detached" });
  }

  expect(main.read("cart.uses")).toBe("sum");
  expect(main.sh("git status --porcelain; git branch --format='%(refname:short)'")).toBe("main\n");
  expect(main.sh("git worktree list").trim().split("\n")).toHaveLength(1);
  expect(main.sh("git ls-remote origin main")).toContain(main.sh("git rev-parse main").trim());
  expect(main.sh("git ls-remote --heads origin")).toContain(cart.worktree.branch);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("conflicts are shown, aborted and finished, and a discard removes only what it listed", async () => {
  const { main, work, page } = await chatBesideHook();
  main.sh("echo Theirs > notes.txt; git commit -qam 'Write their notes'");
  await branch(page).getByRole("img", { name: "1 commit behind main" }).waitFor();

  await button(branch(page), "Update").tap();
  await button(page, "Trust and continue").tap();
  await page.getByText("The merge has conflicts in 1 file").waitFor();
  await button(page, "Abort…").tap();
  await button(page, "Abort").tap();
  await button(branch(page), "Update").waitFor();
  expect(work.read("notes.txt")).toBe("Mine\n");
  await button(branch(page), "Update").tap();
  await button(page, "notes.txt").waitFor();
  work.write("notes.txt", "Ours\n");
  await button(page, "Finish the merge").tap();
  await button(branch(page), "Push").waitFor();
  expect(work.sh("git show HEAD:notes.txt HEAD^2:notes.txt")).toBe("Ours\nTheirs\n");

  await button(page, "Branch menu").tap();
  await page.getByRole("menuitem", { name: "Discard…" }).tap();
  await dialog(page, /^Discard/)
    .getByText("Write my notes")
    .waitFor();
  work.write("late.txt", "Written after the preview\n");
  await button(page, "Discard").tap();
  await dialog(page, /^Discard/)
    .getByText("late.txt")
    .waitFor();
  expect(existsSync(work.cwd)).toBe(true);
  await button(page, "Discard").tap();
  await page.getByRole("button", { name: /^Archived/ }).waitFor();
  await expect.poll(() => existsSync(work.cwd)).toBe(false);
});

test("a merge needs the Full role, a tick on the latest commit, and trust in the repository's hooks", async () => {
  const { main, work, page } = await chatBesideHook();
  const device = (await world.client.call("device/list", {})).at(-1).id;
  await world.client.call("device/update", { device, role: "approve" });
  await button(page, "Branch menu").tap();
  await page.getByRole("menuitem", { name: "Merge (needs the Full role)", disabled: true }).waitFor();
  await world.client.call("device/update", { device, role: "full" });
  await page.getByRole("menuitem", { name: "Merge into main…" }).tap();

  await page.getByRole("checkbox", { name: /^New chat/, checked: true }).waitFor();
  work.sh("echo Later > notes.txt; git commit -qam 'Write more'");
  await page.getByRole("checkbox", { name: /^New chat.*2 commits ahead/, checked: false }).tap();
  await button(dialog(page, "Merge into main"), "Merge").tap();
  await button(page, "Merge again").tap();
  expect(main.read("notes.txt")).toBe("First notes\n");
  await button(page, "Trust and merge").tap();
  await button(branch(page), "Push main").waitFor();
  expect(main.read("notes.txt")).toBe("Later\n");
});
