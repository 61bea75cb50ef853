import { expect, test } from "vitest";
import { elicitationRequest, elicitationResult } from "./forms.ts";

const asked = { serverName: "shop", message: "Set it up" };

test("a form's defaults are proposed, and come back as the values that they were", () => {
  const sizes = [
    { const: "s", title: "Small" },
    { const: "l", title: "Large" },
  ];
  const properties = {
    name: { type: "string", default: "Cart" },
    count: { type: "integer", default: 0 },
    gift: { type: "boolean", default: false },
    size: { type: "string", oneOf: sizes, default: "l" },
    tags: { type: "array", items: { enum: ["a", "b", "c"] }, default: ["a", "c"] },
  };
  const form = { ...asked, requestedSchema: { properties } };
  const choices = elicitationRequest("id", form).questions.map(({ defaults }) => defaults);
  expect(choices).toEqual([["Cart"], ["0"], ["No"], ["Large"], ["a", "c"]]);
  const { content } = elicitationResult(form, { type: "choose", choices });
  expect(content).toEqual({ name: "Cart", count: 0, gift: false, size: "l", tags: ["a", "c"] });
  expect(elicitationResult(form, { type: "choose", choices: choices.with(4, ["a, c"]) }).content).toEqual(content);
});

test("only a web address becomes a link", () => {
  const request = (url) => elicitationRequest("id", { ...asked, url });
  expect(request("HTTPS://bücher.example/in?a=1").url).toBe("https://xn--bcher-kva.example/in?a=1");
  for (const url of ["javascript:void 0", "file:///notes.txt", "/sign-in"]) {
    expect(request(url).url).toBeUndefined();
    expect(request(url).reason).toContain(url);
  }
});
