import { expect, test } from "vitest";
import { button, sharedBrowser } from "../support/browser.ts";
import { checkout, IDENTITY } from "../support/checkout.ts";
import { pairDevice } from "../support/devices.ts";
import { sharedWorld } from "../support/world.ts";

const world = sharedWorld({ env: IDENTITY });
const browser = sharedBrowser();

const region = (page, name) => page.getByRole("region", { name, exact: true });
const LIST = Array.from({ length: 90 }, (_, index) => `const item${index + 1} = "plain words";\n`).join("");

test("at a desk: the branch's own files, live, with marks, more lines, and a hunk committed and one reverted", async () => {
  const cwd = await world.repository({ "src/list.js": LIST });
  const chat = await world.newChat({ cwd, worktree: true });
  const { sh, read } = checkout(chat.cwd);
  const base = checkout(cwd).sh("echo 1 > theirs; git add .; git commit -qm Theirs; git branch --show-current").trim();
  sh(`echo own > own; git add .; git commit -qm Own; git merge -q --no-edit ${base}`);
  const page = await browser.paired(world, { chat });
  await button(page, "Changes").click();
  await region(page, "own").getByRole("checkbox", { name: "Viewed" }).check();
  expect(await region(page, "theirs").count()).toBe(0);

  sh("sed -i '10s/plain/first/; 45s/plain/second/; 80s/plain/third/' src/list.js; echo more >> own");
  const list = region(page, "src/list.js");
  await expect.poll(() => list.locator("mark").allInnerTexts()).toContain("third");
  await region(page, "own").getByText("more").waitFor();
  expect(await region(page, "own").getByRole("checkbox").isChecked()).toBe(false);
  await button(list, "Show more lines").first().click();
  await list.getByText("item2 ").waitFor();

  const panel = page.getByRole("complementary", { name: "Review" });
  const { x, width } = await panel.boundingBox();
  await page.mouse.move(x, 400);
  await page.mouse.down();
  await page.mouse.move(x - 140, 400);
  await page.mouse.up();
  expect((await panel.boundingBox()).width).toBeCloseTo(width + 140, 0);
  await button(page.getByRole("navigation", { name: "Changed files" }), "list.js +3 −3").click();

  await button(page, "Uncommitted").click();
  await button(list, "Commit hunk…").nth(1).click();
  await page.getByRole("textbox", { name: "Commit message" }).fill("Second only");
  await button(page, "Commit these lines").click();
  await list.getByText("second").waitFor({ state: "detached" });
  expect(sh("git show -U0 --format=%s | grep -v '^[-+][-+]' | grep '^[S+]'")).toBe(
    'Second only\n+const item45 = "second words";\n',
  );

  const edited = read("src/list.js");
  await button(list, "Revert hunk…").last().click();
  await page.getByRole("dialog").getByText("third").waitFor();
  await button(page, "Revert").click();
  await list.getByText("third").waitFor({ state: "detached" });
  expect(read("src/list.js")).toBe(edited.replace("third", "plain"));
  await button(page, "Put back…").click();
  await button(page, "Put back").click();
  await list.getByText("third").waitFor();
  expect(read("src/list.js")).toBe(edited);
});

test("on a phone Back closes the sheet, Watch reads no untracked file, and the command line commits all", async () => {
  const chat = await world.newChat({ cwd: await world.repository({ "src/list.js": LIST }) });
  const { sh } = checkout(chat.cwd);
  sh("git switch -qc task; sed -i '10s/plain/first/; 45s/plain/second/' src/list.js; echo hunter2 > key");
  const page = await browser.paired(world, { chat, phone: true });
  await button(page, "Changes").tap();
  await button(page, "Uncommitted").tap();
  await region(page, "key").getByText("hunter2").waitFor();
  sh(`echo '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20"/>' > logo.svg`);
  await page.getByRole("figure", { name: "After" }).getByRole("img", { name: "logo.svg" }).waitFor();
  sh("rm logo.svg");
  await page.goBack();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  expect(page.url()).toContain(chat.id);

  const scope = { chat: chat.id, view: "uncommitted" };
  const [key, tracked] = (await world.client.call("review/list", scope)).files;
  const watcher = await pairDevice(world, { role: "watch" });
  const patchOf = ({ path, version }) => watcher.call("review/patch", { ...scope, path, version });
  expect((await watcher.call("review/list", scope)).files[0]).toMatchObject({ withheld: true, version: "withheld" });
  await expect(patchOf(key)).rejects.toMatchObject({ reason: "forbidden" });
  expect((await patchOf(tracked)).patch).toContain("second");

  const diff = async (flag) => JSON.parse((await world.reins("diff", chat.id, flag, "--json")).stdout);
  const uncommitted = await diff("--uncommitted");
  expect(uncommitted.files).toMatchObject([
    { path: "key", status: "added", patch: "@@ -0,0 +1 @@\n+hunter2\n" },
    { path: "src/list.js", added: 2 },
  ]);
  expect((await world.reins("commit", chat.id, "--all", "-m", "All of it")).code).toBe(0);
  expect(sh("git status --short")).toBe("");
  expect(await diff("--branch")).toEqual(uncommitted);
  expect((await world.reins("commit", chat.id, "--all", "-m", "Again")).stderr).toContain("nothing to commit");
});

test("in a person's own checkout, the header commits only the chat's lines", async () => {
  const chat = await world.newChat({ cwd: await world.repository({ "list.js": LIST }), mode: "edits" });
  const { sh } = checkout(chat.cwd);
  sh("sed -i 45s/plain/mine/ list.js; echo mine > notes");
  await chat.turn("read list.js ;; edit list.js item10 => tenth");
  expect((await world.reins("branch", chat.id)).stdout).toMatch(/Next +reins commit \w+ -m MESSAGE/);

  const page = await browser.paired(world, { chat });
  const commit = button(region(page, "Branch"), "Commit");
  await commit.click();
  await button(page, "Commit 1 file").click();
  await button(page, "Turns").waitFor({ state: "detached" });
  expect(sh("git show --numstat --format=%b").trim()).toBe("1\t1\tlist.js");
  expect(sh("git status --short")).toBe(" M list.js\n?? notes\n");

  await commit.waitFor({ state: "detached" });
});
