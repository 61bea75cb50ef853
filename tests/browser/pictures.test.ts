import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { button, sharedBrowser, timeline } from "../support/browser.ts";
import { noisePng } from "../support/images.ts";
import { sharedWorld } from "../support/world.ts";

const world = sharedWorld();
const browser = sharedBrowser();

const SVG = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 20" onload="console.error('ran')">
  <circle cx="10" cy="10" r="9"/><script>console.error("ran")</script></svg>`;

async function widthOf(scope, name) {
  const frame = button(scope, `View ${name}`);
  await frame.scrollIntoViewIfNeeded();
  return frame.locator("img").evaluate((image) => image.decode().then(() => image.naturalWidth));
}

test("pictures show in the timeline, in Changes and in Files, and Watch gets none of the workspace", async () => {
  const cwd = await world.repository({ "shots/chart.svg": SVG, "mark.svg": SVG });
  for (const [name, width] of Object.entries({ "logo.png": 300, "shots/next.png": 400, "shots/large.png": 1100 })) {
    writeFileSync(join(cwd, name), noisePng(width, width > 1000 ? 1000 : 200));
  }
  const reply = `![Chart](shots/chart.svg) ![Far](${world.model.url}/far.png) See \`shots/large.png\`, not \`gone.png\`.`;
  const prompt = `read mark.svg ;; read logo.png ;; run cp shots/next.png logo.png ;; say ${reply}`;
  const chat = await world.newChat({ cwd, mode: "full", prompt });
  await chat.idle();
  const page = await browser.paired(world, { chat });
  const agent = page.getByRole("article", { name: "Agent" }).last();

  expect(await widthOf(page, "logo.png")).toBe(300);
  expect(await widthOf(agent, "shots/chart.svg")).toBeGreaterThan(0);
  expect(await agent.getByRole("img", { name: "Chart" }).getAttribute("src")).toMatch(/^data:image\/svg/);
  await agent.getByText("[image: Far,").waitFor();
  await agent.getByRole("button", { name: "large.png" }).scrollIntoViewIfNeeded();
  await agent.getByRole("button", { name: "gone.png" }).waitFor({ state: "detached" });
  const { height } = await agent.boundingBox();
  await button(agent, "shots/large.png: Show 3.3 MB").click();
  expect(await widthOf(agent, "shots/large.png")).toBe(1100);
  expect((await agent.boundingBox()).height).toBe(height);
  await button(agent, "View shots/large.png").click();
  await page.getByRole("dialog").getByText("1100 × 1000").waitFor();
  await page.keyboard.press("Escape");
  // The agent got this one as text, so the file itself is shown. It comes last, as it scrolls the reply away.
  expect(await widthOf(page, "mark.svg")).toBeGreaterThan(0);

  await button(page, "Changed files").click();
  const side = (name) => page.getByRole("figure", { name });
  expect([await widthOf(side("Before"), "logo.png"), await widthOf(side("After"), "logo.png")]).toEqual([300, 400]);
  await button(side("Before"), "View logo.png").click();
  await page.getByText("300 × 200").waitFor();
  await page.keyboard.press("Escape");
  await button(page.getByRole("complementary"), "Read logo.png").click();
  await side("Before").waitFor({ state: "detached" });
  expect(await widthOf(page.getByRole("complementary"), "logo.png")).toBe(400);

  const watcher = await browser.blank();
  const link = new URL((await world.client.call("host/pair", { role: "watch" })).link);
  link.pathname = `/chat/${chat.id}`;
  await watcher.goto(link.href);
  expect(await widthOf(watcher, "logo.png")).toBe(300);
  await timeline(watcher).getByText("[image: Chart, shots/chart.svg]").waitFor();
  expect(
    await timeline(watcher)
      .getByRole("button", { name: /^View .*svg|large\.png: / })
      .count(),
  ).toBe(0);
});
