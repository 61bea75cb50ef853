import { existsSync } from "node:fs";
import { basename } from "node:path";
import { expect, test } from "vitest";
import { becomes, button, card, composer, sharedBrowser } from "../support/browser.ts";
import { checkout } from "../support/checkout.ts";
import { ownWorld, sharedWorld } from "../support/world.ts";

const world = sharedWorld();
const browser = sharedBrowser();

const main = (page, name) => page.getByRole("main", { name });

test("Home counts the requests of all chats, answers them in place, and shares unread marks", async () => {
  const first = await world.newChat({ prompt: "run touch first" });
  await first.request();
  const second = await world.newChat({ prompt: "run touch second" });
  await second.request();
  const desk = await browser.paired(world, {
    prepare: (page) => page.addInitScript(() => (navigator.setAppBadge = async (count) => (window.badge = count))),
  });
  const phone = await browser.paired(world, { phone: true });
  await phone.getByRole("link", { name: "All chats" }).tap();
  await phone.getByRole("heading", { name: "2 requests need you" }).waitFor();
  await expect.poll(() => desk.title()).toBe("(2) New chat · Reins");
  await expect.poll(() => desk.evaluate(() => window.badge)).toBe(2);

  // The second card takes the first one's place, and must not take a tap there at once.
  await phone.evaluate(() => {
    new MutationObserver(() => {
      const [only, other] = document.querySelectorAll("article");
      if (only && !other) window.onArrival ??= getComputedStyle(only).pointerEvents;
    }).observe(document.body, { subtree: true, childList: true });
  });
  await button(phone, "Allow").first().tap();
  await becomes(first, "idle");
  expect([first.file("first"), second.file("second")]).toEqual(["", undefined]);
  await expect.poll(() => phone.evaluate(() => window.onArrival)).toBe("none");
  await button(phone, "Allow").tap();
  await becomes(second, "idle");
  await phone.getByRole("heading", { name: "Nothing needs you" }).waitFor();
  await expect.poll(() => desk.evaluate(() => window.badge)).toBe(0);

  const rows = () => main(phone, "Home").getByRole("link", { name: /touch/ }).allTextContents();
  await expect.poll(rows).toEqual([expect.stringMatching(/second.*unread/), expect.stringMatching(/first.*unread/)]);
  await desk.getByRole("link", { name: /touch first/ }).click();
  await expect
    .poll(rows)
    .toEqual([expect.stringMatching(/second.*unread/), expect.stringMatching(/first(?!.*unread)/)]);
  expect(await card(phone).count()).toBe(0);
});

test("keys and commands move between screens, never while typing, and Back returns", async () => {
  const chat = await world.newChat();
  const page = await browser.paired(world, { chat });
  await composer(page).pressSequentially("nh?");
  expect(await composer(page).inputValue()).toBe("nh?");

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("home");
  await page.keyboard.press("Enter");
  await expect.poll(() => main(page, "Home").evaluate((screen) => screen === document.activeElement)).toBe(true);
  await page.keyboard.press(",");
  await main(page, "Settings").waitFor();
  await page.keyboard.press("?");
  await page.getByRole("checkbox", { name: "Use single-key shortcuts" }).uncheck();
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  await page.keyboard.press("n");
  expect(page.url()).toMatch(/settings$/);

  await page.goBack();
  await main(page, "Home").waitFor();
  await page.goBack();
  expect(await composer(page).inputValue()).toBe("nh?");
});

test.each([false, true])("settings are saved, and the theme is set before the app loads (phone: %s)", async (phone) => {
  const page = await browser.paired(world, { phone });
  await page.goto(`${world.host.url}/settings`);
  const choose = (name, label) => page.getByRole("combobox", { name, exact: true }).selectOption({ label });
  const saved = (key) => expect.poll(() => world.client.call("config/get", { key }));
  await choose("Mode", "Full access");
  await button(page, "Cancel").click();
  await saved("agents.claude.mode").toBe("ask");
  await choose("Mode", "Accept edits");
  await saved("agents.claude.mode").toBe("edits");
  await choose("Effort", "Low");
  await saved("agents.claude.effort").toBe("low");
  await choose("Idle time", "1 hour");
  await saved("idleMinutes").toBe(60);
  for (const key of ["agents.claude.mode", "agents.claude.effort", "idleMinutes"]) {
    await world.client.call("config/set", { key, value: "" });
  }

  await button(page, "Show a code").click();
  await page.getByRole("img", { name: "Pairing code" }).waitFor();
  const other = await browser.blank();
  await other.goto(await page.getByText("#pair=").textContent());
  await other.getByText("Connected to").waitFor();

  await choose("Theme", "Dark");
  await page.route("**/assets/*.js", (route) => route.fulfill({ contentType: "text/javascript", body: "" }));
  await page.reload();
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe("rgb(22, 23, 25)");
});

test("Home sorts replies by what they need, works by keyboard, and tidies merged work without losing any", async () => {
  const project = checkout(await world.repository({ ".gitignore": ".env\n" }));
  const git = "git -c user.name=Reins -c user.email=reins@example.invalid";
  const asking = await world.newChat({
    cwd: project.cwd,
    title: "Schema",
    prompt: "say It is ready. Should I **drop** it?",
  });
  const works = {};
  for (const title of ["Clean", "Secret"]) {
    const { cwd } = await (await world.newChat({ cwd: project.cwd, title, worktree: true })).state();
    works[title] = checkout(cwd);
    works[title].sh(`seq 3 > ${title}; git add .; ${git} commit -qm Work`);
  }
  works.Secret.write(".env", "KEY=1\n");
  await asking.idle();
  const listed = async (status) => (await world.reins("list", "--cwd", project.cwd, "--status", status, "--json")).json;
  expect(await listed("running,failed")).toEqual([]);
  expect((await listed("idle")).map(({ summary }) => summary).sort()).toEqual(["", "", "Should I drop it?"]);

  const page = await browser.paired(world);
  await page.getByRole("link", { name: "Home" }).click();
  const home = main(page, "Home");
  const section = (name) => home.locator("section", { has: page.getByRole("heading", { name }) });
  await section("Needs you")
    .getByRole("link", { name: /^Schema question.*Should I drop it\?/ })
    .waitFor();
  await section("Ready to review")
    .getByRole("link", { name: /^Clean.*\+3/ })
    .waitFor();

  await section("Ready to review")
    .getByRole("link", { name: /^Secret.*\+3/ })
    .waitFor();

  await page.keyboard.press("/");
  await page.keyboard.type("drop");
  await expect.poll(() => home.locator("[data-row]").count()).toBe(1);
  for (const key of ["ArrowDown", "x", "Shift+U"]) await page.keyboard.press(key);
  await home.getByRole("heading", { name: basename(project.cwd) }).waitFor();
  for (const key of ["j", "p"]) await page.keyboard.press(key);
  await section("Pinned").waitFor();
  for (const key of ["j", "e"]) await page.keyboard.press(key);
  await button(page, "Undo").click();
  await button(home, "Archived (1)").waitFor({ state: "detached" });
  await asking.until(({ archived, pinned, unread }) => !archived && pinned && !unread);
  await page.keyboard.press("Escape");

  await button(home, "Select").click();
  for (const title of ["Secret", "Clean"]) await home.getByRole("checkbox", { name: `Select ${title}` }).click();
  project.sh("git config user.name Reins; git config user.email reins@example.invalid");
  await button(home, "Merge…").click();
  await button(page, "Merge 2").click();
  await button(home, "Merged (2)").waitFor();
  await button(home, "Clean up all…").click();
  await page.getByText("Kept, because it holds files").waitFor();
  await button(page, "Clean up 1").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await button(home, "Merged (1)").waitFor();
  expect([existsSync(works.Clean.cwd), works.Secret.read(".env"), project.read("Clean")]).toEqual([
    false,
    "KEY=1\n",
    "1\n2\n3\n",
  ]);
});

test("with 1,000 chats, Home draws a few and the rest are within reach", async () => {
  const crowded = await ownWorld();
  const cwd = await crowded.repository();
  const oldest = await crowded.client.call("chat/create", { cwd });
  await crowded.client.call("chat/rename", { chat: oldest.id, title: "The oldest" });
  await Promise.all(Array.from({ length: 999 }, () => crowded.client.call("chat/create", { cwd })));
  const page = await browser.paired(crowded);
  // Opened here, the app gets the head of the list first.
  await page.goto(crowded.host.url);
  await button(main(page, "Home"), "More chats (995)").click();
  await button(page, "More chats (945)").waitFor();
  expect(await page.getByRole("link").count()).toBeLessThan(100);
  await button(page, "Search").click();
  await page.getByRole("combobox").fill("oldest");
  await page.keyboard.press("Enter");
  await page.waitForURL(`**/${oldest.id}`);
});
