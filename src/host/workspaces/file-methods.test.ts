import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { recordedChat } from "../../../tests/support/recorded-chat.ts";
import { fileMethods } from "./file-methods.ts";

const folder = recordedChat("seq 9 > a.txt; seq 9 > b.txt; git add .; git commit -qm first");
afterAll(() => folder.close());

const methods = fileMethods({
  paths: { home: folder.home },
  histories: folder.histories,
  workspaces: { of: async () => ({}), changed() {} },
  invalidations: { publishIn() {} },
});
const open = (path) => methods["file/open"]({ chat: folder.chat, path });
const save = (path, text, { version }) => methods["file/save"]({ chat: folder.chat, path, text, version });
async function edit(path, from, to) {
  const opened = await open(path);
  return save(path, opened.text.replace(from, to), opened);
}

test.each([
  ["LF", "a\nb\nc\n", "b", "B\nnew", "a\nB\nnew\nc\n"],
  ["CRLF and a BOM", "\ufeffa\r\nb\r\n", "a", "é\n😀", "\ufeffé\r\n😀\r\nb\r\n"],
  ["CR", "a\rb\r", "b", "b\nc", "a\rb\rc\r"],
  ["no final newline", "a\r\nb", "b", "B", "a\r\nB"],
  ["two BOMs", "\ufeff\ufeffa", "a", "b", "\ufeff\ufeffb"],
  ["nothing", "", "", "a\n", "a\n"],
  ["mixed ends, with a line changed", "a\nb\r\nc\nd\r\n", "b", "B", "a\nB\r\nc\nd\r\n"],
  ["mixed ends, with lines added", "a\nb\r\nc\n", /[bc]\n/g, "$&+\n", "a\nb\r\n+\r\nc\n+\n"],
  ["mixed ends, with a line removed", "a\r\nb\nc\r\nd\n", "b\n", "", "a\r\nc\r\nd\n"],
  ["mixed ends, with a last line added", "a\nb\r\nc", "c", "c\nd", "a\nb\r\nc\r\nd"],
  ["a CR above a line that is emptied", "a\rb\nc\n", "b", "", "a\r\rc\n"],
  ["mixed ends, mostly rewritten", "k\nx\r\n".repeat(800), /x/g, "y", "k\ny\r\n".repeat(800)],
])("a file with %s changes only where it was edited", async (_, before, from, to, after) => {
  folder.write("case.txt", before);
  const saved = await edit("case.txt", from, to);
  expect(folder.read("case.txt")).toBe(after);
  expect(saved).toEqual(await open("case.txt"));
});

test("a save keeps the mode, and goes through links", async () => {
  folder.sh("mkdir bin; echo old > bin/run; chmod 750 bin/run; ln -s run bin/soft; ln bin/run bin/hard");
  await edit("bin/soft", "old", "n");
  expect(folder.contents("bin")).toEqual({ run: "750 n\n", hard: "750 n\n", soft: "-> run" });
});

test("a save is refused once the file has changed or gone, and may be sent twice", async () => {
  folder.write("c.txt", "one\n");
  const opened = await open("c.txt");
  folder.write("c.txt", "two\n");
  await expect(save("c.txt", "mine\n", opened)).rejects.toMatchObject({ reason: "conflict" });
  expect(folder.read("c.txt")).toBe("two\n");
  const again = await open("c.txt");
  expect(await save("c.txt", "mine\n", again)).toEqual(await save("c.txt", "mine\n", again));
  folder.sh("rm c.txt");
  await expect(save("c.txt", "mine\n", again)).rejects.toMatchObject({ reason: "not-found" });
});

test("what is not UTF-8 text in the folder is neither opened nor written", async () => {
  folder.sh("echo kept > ../outside; ln -s ../outside out; mkfifo pipe; mkdir folder");
  folder.write("latin1", Buffer.from("caf\xe9", "latin1"));
  folder.write("utf16", Buffer.from("\ufeffa", "utf16le"));
  folder.write("binary", "a\0b");
  folder.write("large", "x".repeat(500_001));
  const refused = {
    "not UTF-8 text": ["latin1", "utf16"],
    "holds NUL bytes": ["binary"],
    "over the limit of 500 kB": ["large"],
    "not a file": ["pipe", "folder"],
    outside: ["../outside", join(folder.root, "outside"), "out", ".git/config"],
  };
  for (const [words, paths] of Object.entries(refused)) {
    for (const path of paths) {
      await expect(open(path), path).rejects.toThrow(words);
      await expect(save(path, "x", { version: "any" }), path).rejects.toThrow(words);
    }
  }
  expect(readFileSync(join(folder.root, "outside"), "utf8")).toBe("kept\n");
  await expect(edit("a.txt", "1", "\ud83d")).rejects.toThrow("half of a character");
  await expect(edit("a.txt", "1", "é".repeat(300_000))).rejects.toThrow("over the limit");
  folder.sh("git diff --quiet; git clean -qfd; rm -f pipe");
});

test("a save is no part of a running turn, even while a command that names the file runs", async () => {
  const turn = await folder.turn(async () => {
    await folder.edit("a.txt", (text) => text.replace("1", "agent"));
    await folder.run("echo 9 >> a.txt; touch -c b.txt", async () => {
      await edit("a.txt", "5", "person");
      await edit("b.txt", "5", "person");
    });
  });
  const { files } = await folder.review.list(turn);
  expect(files).toMatchObject([{ path: "a.txt", added: 2, removed: 1 }]);
  await folder.undo({ pickAll: true });
  expect([folder.read("a.txt"), folder.read("b.txt")]).toEqual(Array(2).fill("1\n2\n3\n4\nperson\n6\n7\n8\n9\n"));
});
