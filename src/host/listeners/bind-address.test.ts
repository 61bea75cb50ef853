import { expect, test } from "vitest";
import { chooseRemote } from "./bind-address.ts";

const last = { relay: "https://a.test", relayToken: "old", appUrl: "https://app.test" };

test.each([
  [{}, last],
  [{ relay: last.relay }, last],
  [{ relayToken: "new" }, { ...last, relayToken: "new" }],
  [{ relay: "https://b.test" }, { relay: "https://b.test", appUrl: last.appUrl }],
  [{ relay: false, appUrl: false, relayToken: "new" }, {}],
])("asking for %j gives %j", (wanted, chosen) => {
  expect(chooseRemote(wanted, last)).toEqual(chosen);
});
