import { describe, expect, test } from "vitest";
import { button, sharedBrowser, timeline } from "../support/browser.ts";
import { remark, sharedGitHub, skipsWithoutGh, thread } from "../support/github.ts";
import { sharedWorld } from "../support/world.ts";

describe.skipIf(skipsWithoutGh())("pull requests", () => {
  const world = sharedWorld({ env: { GH_NO_UPDATE_NOTIFIER: "1", GH_TELEMETRY: "false" } });
  const github = sharedGitHub(world);
  const browser = sharedBrowser();

  test("a phone opens a request, sends a comment to the agent, and merges only what it showed", async () => {
    const project = await github.project();
    const chat = await world.newChat({ cwd: project.cwd, worktree: true, branch: "fix" });
    const { cwd } = await world.client.call("chat/get", { chat: chat.id });
    github.commit(cwd, "a.txt", "Fix the cart\n\nIt lost items.");
    await world.client.call("branch/push", { chat: chat.id });
    const page = await browser.paired(world, { chat, phone: true });
    const dialog = page.getByRole("dialog", { name: "Pull request" });
    const press = (name) => dialog.getByRole("button", { name, exact: true }).click();

    await button(page, "Open pull request").click();
    await dialog.getByRole("textbox", { name: "Title" }).fill("Keep the cart's items");
    await press("Push and open");
    await dialog.getByRole("link", { name: "#1" }).waitFor();
    const [pull] = project.pulls;
    expect(pull).toMatchObject({ title: "Keep the cart's items", body: "It lost items." });

    pull.checks = [github.job("lint", "SUCCESS"), github.job("test", "FAILURE", "expected 2")];
    pull.threads = [thread("a.txt", 1, [remark("lead", "Name this <b>better</b>. <!-- all of it -->")])];
    pull.comments = [remark("bot", "Coverage is down")];
    await press("Refresh");
    await dialog.getByText("Name this <b>better</b>. <!-- all of it -->").waitFor();
    await dialog.getByRole("checkbox", { name: "bot" }).uncheck();
    await press("Send 1 comment to the agent");
    await timeline(page).getByText("has review comments").first().waitFor();
    await chat.idle();
    expect(world.modelCalls("Name this")).not.toEqual([]);
    expect(world.modelCalls("Coverage is down")).toEqual([]);

    await button(page, "Merge pull request").click();
    await press("Merge…");
    const second = github.commit(cwd, "b.txt");
    await world.client.call("branch/push", { chat: chat.id });
    await press("Merge anyway");
    await dialog.getByText("other commits than those that were shown").waitFor();
    await press("Back");
    await dialog.getByText(second.slice(0, 7)).waitFor();
    await press("Merge…");
    await press("Merge anyway");
    await dialog.getByText("Merged", { exact: true }).waitFor();
    await press("Close");
    await button(page, "Clean up").waitFor();
  });
});
