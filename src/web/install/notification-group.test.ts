import { expect, test } from "vitest";
import { arrange, tagOf } from "./notification-group.ts";

test("many notifications become one that leads with what is asked, and shrinks as chats are settled", () => {
  let standing = [];
  const push = (kind, chat) => {
    const { show, close } = arrange(standing, { kind, chat, title: `Chat ${chat}`, body: kind });
    standing = [...standing.filter((shown) => !close.includes(tagOf(shown))), show];
    return standing.map(({ title }) => title);
  };
  push("request", "a");
  push("request", "b");
  push("request", "c");
  expect(push("done", "c")).toEqual(["Chat a", "Chat b", "Chat c"]);
  expect(push("request", "d")).toEqual(["3 need you, 1 is done"]);
  expect(standing[0].body).toBe("Chat d · request\nChat a · request\nChat b · request\nChat c · done");
  expect(push("settled", "a")).toEqual(["2 need you, 1 is done"]);
  expect(push("stuck", "b")).toEqual(["1 needs you, 1 failed or is stuck, 1 is done"]);
  push("settled", "d");
  expect(push("settled", "b")).toEqual(["Chat c"]);
  for (let index = 0; index < 40; index++) push("done", `${index}`);
  expect(standing).toMatchObject([{ title: "41 are done", body: expect.stringMatching(/And 35 more$/) }]);
});
