import { createHash } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { SimulatedChat } from "../../tests/support/simulated-chat.ts";
import { Journal } from "./journal.ts";

const folder = mkdtempSync(join(tmpdir(), "reins-search-"));
const journal = new Journal(join(folder, "journal.db"));
afterAll(() => rmSync(folder, { recursive: true }));

function store(id, items, rearrange) {
  const state = { ...new SimulatedChat().state, id };
  journal.commit(journal.chat(id), { state, items, queued: [], effects: [], rearrange: rearrange && [rearrange] }, 1);
}
const said = (id, text) => ({ id, kind: "assistant", text });
const found = (text, limit = 50) => journal.search.find(text, limit).map((hit) => hit.item);
const holds = (text) => readdirSync(folder).some((name) => readFileSync(join(folder, name)).includes(text));
function indexAll() {
  while (journal.index.step());
}

store("chat", [
  said("chinese", "请修复登录页面的错误"),
  said("japanese", "テストを直して"),
  said("code", 'const user = await getUserById(ctx.params["id"]);'),
  said("short", "Port it to Go, using fs"),
  said("accent", "Un cafe\u0301 NOIR"),
  { id: "tool", kind: "tool", text: "Run", status: "done", command: "npm test", output: "ECONNREFUSED\0port" },
]);

describe.each([
  ["that wait for the index", () => {}],
  ["in the index", indexAll],
])("items %s", (_, prepare) => {
  beforeAll(prepare);

  test.each([
    ["登录", "chinese"],
    ["误", "chinese"],
    ["テスト", "japanese"],
    ["userbyid(ctx", "code"],
    ['params["id"]', "code"],
    ["await const", "code"],
    ["fs", "short"],
    ["rB", "code"],
    ["y", "code"],
    ["go using", "short"],
    ["CAFÉ noir", "accent"],
    ["connrefused", "tool"],
  ])("%s is found", (text, item) => {
    expect(found(text)).toEqual([item]);
  });

  test.each(["登页", "await zz", 'NEAR("a" OR *', "%", "\0", "text:await", "rZ", "z"])(
    "%s is plain text, and finds nothing",
    (text) => {
      expect(found(text)).toEqual([]);
    },
  );

  test("a hit shows the match in its own case, with what surrounds it", () => {
    expect(journal.search.find("userbyid", 1)[0].snippet).toEqual([
      "const user = await get",
      "UserById",
      '(ctx.params["id"]);',
    ]);
  });
});

test("a rewritten item is found by its new text alone, and an abandoned one not at all", () => {
  store("edited", [said("a", "first wording"), { id: "b", kind: "user", text: "regretted" }]);
  indexAll();
  store("edited", [said("a", "second wording"), { id: "n", kind: "notice", text: "" }], {
    type: "abandon",
    from: "b",
    notice: "n",
  });
  const hits = () => ["first wording", "second wording", "wording", "regretted"].map((text) => found(text));
  expect(hits()).toEqual([[], ["a"], ["a"], []]);
  indexAll();
  expect(hits()).toEqual([[], ["a"], ["a"], []]);
  expect(journal.timeline.page("edited", undefined, "n").items).toMatchObject([{ id: "b" }]);
});

test("a short word is found, wherever it stands, behind thousands of newer items", () => {
  store("crowded", [
    said("old", "gadget Q7 failed"),
    said("buried", "gadget aq7b ΑΣ"),
    said("last", "gadget costs 5€"),
  ]);
  store(
    "crowded",
    Array.from({ length: 6_000 }, (_, index) => said(`new-${index}`, "gadget passed")),
  );
  store("crowded", [said("inside", "gadget xQ7x")]);
  indexAll();
  for (const text of ["gadget Q7", "Q7", "q", "7 a"]) expect(found(text), text).toEqual(["inside", "buried", "old"]);
  expect(["€", "ας", "gadget ж", '"i'].map((text) => found(text))).toEqual([["last"], ["buried"], [], ["code"]]);
  expect(journal.search.find("gadget", 200)).toHaveLength(200);
});

test("hits are newest first, whether they are indexed or wait", () => {
  store("mixed", [said("1", "zebra"), said("2", "horse"), said("3", "zebra")]);
  indexAll();
  store("mixed", [said("2", "zebra"), said("4", "zebra")]);
  expect([found("zebra"), found("zebra", 2)]).toEqual([
    ["4", "3", "2", "1"],
    ["4", "3"],
  ]);
});

test("what waits is bounded, and is indexed in small steps", () => {
  indexAll();
  for (let index = 0; index < 100; index++) store("flood", [said(`${index}`, "flood ".repeat(7_000))]);
  let steps = 0;
  while (journal.index.step()) steps++;
  expect(steps).toBeGreaterThan(40);
  expect(steps).toBeLessThan(50);
  expect(found("flood", 200)).toHaveLength(100);
});

test("no fragment of a deleted chat stays where its rows were before they moved", () => {
  const file = join(folder, "moved.db");
  const moved = new Journal(file);
  for (let batch = 0; batch < 100; batch++) {
    for (const chat of ["gone", "kept", "also kept"]) {
      const words = chat === "gone" ? "SECRET " : "other ";
      const rowOf = (index) => said(`${(batch * 10 + index) % 700}`, words.repeat(5 + ((batch * 7 + index * 13) % 90)));
      moved.append(
        chat,
        undefined,
        Array.from({ length: 10 }, (_, index) => ({ ...rowOf(index), at: 1 })),
      );
    }
  }
  Array.from(moved.sweep("gone"));
  moved.close();
  expect(readFileSync(file).includes("SECRET")).toBe(false);
});

test("a deleted chat leaves no trace in the files, the index included", () => {
  store("secret", [said("s", "ѱѯѳ hush")]);
  indexAll();
  store("secret", [said("t", "ѱѯѳ waits")]);
  expect(found("ѱѯѳ")).toEqual(["t", "s"]);
  journal.delete("secret");
  expect(found("ѱѯѳ")).toEqual([]);
  expect(holds("ѯѳ")).toBe(true);
  Array.from(journal.sweep("secret"));
  expect(holds("ѯѳ")).toBe(false);
  expect(journal.index.step()).toBe(false);
  expect(found("登录")).toEqual(["chinese"]);
});

describe("in an index that takes many steps to rewrite", () => {
  const noise = (seed) => createHash("shake256", { outputLength: 15_000 }).update(seed).digest("base64");

  /** The mark sorts first, so a merge copies it in its first step. */
  function storeSecret(id, mark) {
    store(id, [said("s", `!${mark}`)]);
    indexAll();
  }

  function erase(id) {
    journal.delete(id);
    return journal.sweep(id);
  }

  function finishWhileWriting(sweep) {
    let steps = 0;
    for (const _step of sweep) {
      store("busy", [said(`${steps}`, "still writing")]);
      indexAll();
      expect(++steps).toBeLessThan(200);
    }
  }

  beforeAll(() => {
    store(
      "noise",
      Array.from({ length: 20 }, (_, index) => said(`${index}`, noise(`${index}`))),
    );
    indexAll();
  });

  test("a deletion ends while another chat keeps writing", () => {
    storeSecret("first", "ѡѣ");
    storeSecret("second", "ѥѧ");
    Array.from(erase("first"));
    finishWhileWriting(erase("second"));
    expect([holds("ѡѣ"), holds("ѥѧ")]).toEqual([false, false]);
    expect(found("still writing", 1)).toHaveLength(1);
  });

  test("a deletion that begins during another leaves no trace either", () => {
    storeSecret("early", "ѩѫ");
    storeSecret("late", "ѭѵ");
    const early = erase("early");
    for (let step = 0; step < 3; step++) expect(early.next().done).toBe(false);
    Array.from(erase("late"));
    expect([holds("ѩѫ"), holds("ѭѵ")]).toEqual([false, false]);
    Array.from(early);
  });
});
