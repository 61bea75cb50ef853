import { describe, expect, test } from "vitest";
import { button, card, composer, sharedBrowser, timeline } from "../support/browser.ts";
import { FIXTURES, upgradedWorld } from "../upgrade/upgraded-world.ts";

const browser = sharedBrowser();

describe.each(FIXTURES)("a browser's storage of %s", (fixture) => {
  const world = upgradedWorld(fixture);

  test("is still paired, sends its outbox, and keeps its draft, attachment and comments", async () => {
    const page = await browser.blank();
    await page.addInitScript((stored) => {
      if (localStorage.length === 0) Object.assign(localStorage, stored);
    }, world.recorded("browser"));
    async function open(name) {
      const chat = await world.chat(name);
      await page.goto(`${world.host.url}/chat/${chat.id}`);
      return chat;
    }

    const limited = await open("limited");
    await timeline(page).getByText("from the outbox", { exact: true }).waitFor();
    expect(await limited.items("user")).toHaveLength(2);
    expect(await world.client.call("device/list", {})).toHaveLength(2);

    await open("plan");
    await card(page).getByText("1 comment not sent").waitFor();
    await button(page, "Review").click();
    await page.getByRole("dialog").getByText("No new services").waitFor();

    const edited = await open("edited");
    expect(await composer(page).inputValue()).toBe("say a draft");
    await button(page, "Send").click();
    await timeline(page)
      .getByText(/^a draft/)
      .waitFor();
    expect((await edited.items("user")).at(-1).attachments).toMatchObject([{ name: "draft.txt" }]);
    await button(page, "Changed files").click();
    await page.getByRole("complementary").getByText("Too casual").waitFor();
  });
});
