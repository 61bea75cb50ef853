import { expect, test } from "vitest";
import { coalesce } from "./coalesce.ts";

test("those who ask during a load share one later load, even if the first fails", async () => {
  const share = coalesce();
  let loads = 0;
  const load = async () => (++loads === 1 ? Promise.reject(new Error("first")) : loads);
  const [first, ...later] = Array.from({ length: 20 }, () => share("a", load));
  await expect(first).rejects.toThrow("first");
  expect(new Set(await Promise.all(later))).toEqual(new Set([2]));
  expect(await share("a", load)).toBe(3);
});
