import { expect, test } from "vitest";
import { namedPictures, picturePath } from "./named-pictures.ts";

test("a reply names pictures in words, code spans and links, but not in fenced code or as images", () => {
  const text = "See a.png, `my shots/b.PNG`, [c](/app/c.svg) and **d.jpg**. Also a.png.\n![e](e.png)\n```\nf.png\n```";
  expect(namedPictures(text, "/app")).toEqual(["a.png", "my shots/b.PNG", "c.svg", "d.jpg"]);
});

test.each(["https://example.com/a.png", "//example.com/a.png", "/etc/a.png", "../a.png", "data:,a.png", "a.js"])(
  "%s is no picture of the workspace",
  (address) => expect(picturePath(address, "/app")).toBeUndefined(),
);
