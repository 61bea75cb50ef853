import { expect, test } from "vitest";
import { webAddress } from "./preview.ts";

test.each([
  ["5173", "http://localhost:5173/"],
  [":3000/a", "http://localhost:3000/a"],
  [" localhost:3000?a#b ", "http://localhost:3000/?a#b"],
  ["127.0.0.1:80", "http://127.0.0.1/"],
  ["[::1]:8080", "http://[::1]:8080/"],
  ["http://0.0.0.0:8000", "http://localhost:8000/"],
  ["HTTPS://app.test", "https://app.test/"],
])("%s means %s", (typed, address) => expect(webAddress(typed)).toBe(address));

test.each([
  "",
  "/tmp/x",
  "file:///tmp/x",
  " FILE:/tmp/x",
  "view-source:http://a",
  "chrome://version",
  "javascript:1+1",
  "data:text/html,x",
])("%j is no web address", (typed) => expect(webAddress(typed)).toBeUndefined());
