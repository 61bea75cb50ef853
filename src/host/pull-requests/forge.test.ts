import { expect, test } from "vitest";
import { newRequestPage, parseRemote } from "./forge.ts";

test.each([
  ["https://me:ghp_secret@github.com/acme/shop.git", "https://github.com/acme/shop"],
  ["https://me:p@ss@GitHub.com/acme/shop/?token=secret#x", "https://github.com/acme/shop"],
  ["git@github.com:acme/shop.git", "https://github.com/acme/shop"],
  ["ssh://git@ssh.github.com:443/acme/shop.git", "https://github.com/acme/shop"],
  ["ssh://git@code.example:2222/group/sub/shop.git", "https://code.example/group/sub/shop"],
  ["http://code.example:3000/acme/shop", "http://code.example:3000/acme/shop"],
  ["https://me:12/secret@code.example/acme/shop", undefined],
  ["/srv/shop.git", undefined],
  ["../shop:old", undefined],
  ["file:///srv/shop.git", undefined],
  ["C:\\code\\shop", undefined],
  ["ext::ssh code.example %S shop", undefined],
  ["", undefined],
])("the remote %s is %s", (address, expected) => {
  const found = parseRemote(address);
  expect(found && `${found.origin}/${found.path}`).toBe(expected);
});

test("each forge gets its own page, with the branch's name as text", () => {
  const page = (target, source = target) =>
    newRequestPage(parseRemote(target), parseRemote(source), { branch: "fix/a#b&c", base: "main" });
  expect(page("git@github.com:acme/shop")).toBe("https://github.com/acme/shop/compare/main...fix/a%23b%26c?expand=1");
  expect(page("git@github.com:acme/shop", "git@github.com:me/shop")).toContain("/acme/shop/compare/main...me:fix/");
  expect(page("git@bitbucket.org:acme/shop")).toBe(
    "https://bitbucket.org/acme/shop/pull-requests/new?source=fix%2Fa%23b%26c&dest=main",
  );
  const gitLab = new URL(page("https://oauth2:secret@gitlab.com/group/sub/shop.git"));
  expect(gitLab.href).toMatch(/^https:\/\/gitlab.com\/group\/sub\/shop\/-\/merge_requests\/new\?/);
  expect([...gitLab.searchParams.values()]).toEqual(["fix/a#b&c", "main"]);
});
