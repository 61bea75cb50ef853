import { expect, test } from "vitest";
import { quoteText } from "./quote-text.ts";

test("a log that was cut inside a character is quoted without the half", () => {
  expect(quoteText("🎉 a 🎉 b 🎉".slice(1, -1))).toBe("```text\n a 🎉 b \n```");
});
