import { expect, test, vi } from "vitest";
import { Addresses } from "./addresses.ts";

const entry = (address, internal = false) => [{ address, internal, family: "IPv4" }];

vi.mock("node:os", () => ({
  networkInterfaces: () => ({ lo: entry("127.0.0.1", true), docker0: entry("172.17.0.1"), wlan0: entry("192.0.2.7") }),
}));

test("on every interface, a link for another device names this machine's network address", () => {
  const addresses = new Addresses("0.0.0.0");
  expect([addresses.url(80), addresses.outsideUrl(80)]).toEqual(["http://127.0.0.1:80", "http://192.0.2.7:80"]);
  expect([addresses.allowsHost("192.0.2.7:80"), addresses.allowsHost("other.test")]).toEqual([true, false]);
  expect(new Addresses("0.0.0.0", "https://reins.test").outsideUrl(80)).toBe("https://reins.test");
  expect(new Addresses("127.0.0.1").outsideUrl(80)).toBe("http://127.0.0.1:80");
});
