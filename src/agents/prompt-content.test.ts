import { expect, test } from "vitest";
import { ADDED_TO_PROMPT, promptContent } from "./prompt-content.ts";

test("a replayed prompt is the person's words alone, even if its note quotes markup", async () => {
  const prompt = { id: "p", text: "Is a < b?", note: "The user ran `cat a.html`:\n<p>1 < 2</p>" };
  const replayed = (await promptContent(prompt, false)).map(({ text }) => text).join("");
  expect(replayed).toContain("<p>");
  expect(replayed.replace(ADDED_TO_PROMPT, "")).toBe("Is a < b?");
});
