import { expect, test } from "vitest";
import { invalidateIn, queryCache } from "./query-cache.ts";

test("a change in one workspace leaves the answers about others alone", async () => {
  const asked = [{ cwd: "/a/shop" }, { cwd: "/a/shop/api" }, { chat: "any" }, { cwd: "/a/shop-2" }, { cwd: "/a" }];
  for (const params of asked) queryCache.setQueryData(["host", "check/state", params], null);
  await invalidateIn("/a/shop", "host", "check/state");
  const outdated = asked.filter((params) => queryCache.getQueryState(["host", "check/state", params])?.isInvalidated);
  expect(outdated).toEqual(asked.slice(0, 3));
});
