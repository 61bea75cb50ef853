import { existsSync, readdirSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { recordedChat } from "../../../tests/support/recorded-chat.ts";

// Reins finds its files through this one function, so that any disk can be made to ignore case, as macOS's does.
vi.mock("../../workspace/git.ts", async (original) => {
  const git = await original();
  const spelled = (folder, name) =>
    (existsSync(folder) && readdirSync(folder).find((each) => each.toLowerCase() === name.toLowerCase())) || name;
  const onDisk = (folder, path) =>
    Buffer.from(path.split("/").reduce((at, name) => `${at}/${spelled(at, name)}`, folder));
  return { ...git, onDisk };
});

test.each([
  ["git mv a.js A.js", "A.js"],
  ["git mv a.js A.js && sed -i.bak s/1/2/ A.js && rm A.js.bak", "A.js"],
  ["git mv lib aside && git mv aside Lib", "Lib/b.js"],
])("on a disk that ignores case, %j is undone and redone", async (command, renamed) => {
  const chat = recordedChat("mkdir lib; echo 1 > a.js; echo b > lib/b.js; git add -A; git commit -qm Start");
  onTestFinished(chat.close);
  const before = chat.contents();
  await chat.turn(() => chat.run(command));
  const after = chat.contents();
  expect(after).toHaveProperty([renamed]);
  expect(await chat.undo({ pickAll: renamed !== "A.js" })).toMatchObject({ writes: 1, conflicts: 0 });
  expect(chat.contents()).toEqual(before);
  await chat.undo({ redo: true });
  expect(chat.contents()).toEqual(after);
});
