import { expect, test } from "vitest";
import { cameAfter, creditMoves, doubtAbout, isPersons, join, overall } from "./attribution.ts";
import { shellWrites } from "./shell-writes.ts";

const version = (id) => ({ id, mode: "100644" });
const change = (before, after, more = {}) => ({ path: "a", before: version(before), after: version(after), ...more });
const COMMAND = {};
const run = (label, firstWrite?) => {
  const writes = shellWrites(label, "/p");
  const seen = firstWrite ? writes.targets.map((target) => [target, firstWrite]) : [];
  return { label, shell: { ...writes, firstWrites: new Map(seen) } };
};
const doubtOf = (interval, more) => judge(interval, more).doubt;
const judge = (interval, { changedAt = 1_000, removed = [], ...more } = {}) => {
  const whole = {
    own: [],
    others: [],
    unwatched: false,
    switchedBranch: false,
    removed: new Map(removed.map((file) => [file, file.slice(3)])),
    ...interval,
  };
  return doubtAbout(change("1", "2", more), "/p/a", whole, changedAt);
};

test.each([
  [{ own: [COMMAND] }, "command"],
  [{ own: [{ path: "a" }], others: [{ byPerson: true }] }, "person"],
  [{ own: [{ path: "a" }] }, undefined],
  [{ own: [{ path: "a", wroteNothing: true }] }, "between"],
  [{ own: [{ path: "b" }] }, "between"],
  [{}, "between"],
  [{ own: [{ path: "a" }], others: [COMMAND] }, "shared"],
  [{ own: [COMMAND], others: [{ path: "a" }] }, "shared"],
  [{ own: [{ path: "a" }], others: [{ path: "b" }] }, undefined],
  [{ own: [COMMAND], unwatched: true }, "unwatched"],
  [{ own: [COMMAND], switchedBranch: true }, "branch"],
])("a change during %j has the doubt %s", (interval, doubt) => {
  expect(doubtOf(interval)).toBe(doubt);
});

test.each([
  ["sed -i 's/x;y/$z/' a", undefined],
  ["sed -i.bak s/x$/y/ ./a b 2>&1", undefined],
  ["cd sub && perl -pi -e s/x/y/ ../a", undefined],
  ["sed -i s/x/y/ *", undefined],
  ['echo "git pull" >> "/p/a"', undefined],
  ["printf x | tee -a b a", undefined],
  ["cat > a <<'EOF'\nnpm test $(x)\nEOF\ngit add a", undefined],
  ["npx prettier --write a", undefined],
  ["cat a", "command"],
  ["npx prettier --write .", "command"],
  ["sed -i '' s/x/y/ b", "command"],
  ["rm a", "command"],
  ["sed -n 1p a", "command"],
  ["npx vitest run a", "command"],
  ["npx prettier --check a", "command"],
  ["echo '> a' # > a", "command"],
  ["cat > b <<EOF\nrm a\nEOF", "command"],
  ["cd sub; sed -i s/x/y/ a", "command"],
  ["sed -i s/x/y/ ~/a a.js", "command"],
  ["npm test; sed -i s/x/y/ a", "command"],
  ["echo $(cat .env) > a", "command"],
  ["cat .env >> a && rm .env", "command"],
  ["cat < .env > a", "command"],
  ["mv .env a && sed -i s/x/y/ a", "command"],
  ["sed -i s/x/y/ a; cp /mnt/b a", "command"],
  ["git stash pop && sed -i s/x/y/ a", "git"],
  ["sed -i s/x/y/ a; git -C . pull", "git"],
  ["git checkout main -- a", "git"],
])("a change of a file during %j has the doubt %s", (command, doubt) => {
  expect(doubtOf({ own: [run(command)] })).toBe(doubt);
});

test("a long command owns a file that it names only if nothing wrote to that later", () => {
  const command = "sed -i s/x/y/ a && npm test";
  expect([1_000, 500, undefined].map((first) => doubtOf({ own: [run(command, first)] }))).toEqual([
    undefined,
    "command",
    "command",
  ]);
});

test.each([
  ["an edit whose hooks take long", { path: "a" }],
  ["a slow formatter", run("npx eslint --fix a")],
  ["a long search", run("sed -i s/x/y/ a; grep -r x /", 1_010)],
  ["a long search after a pattern", run("sed -i s/x/y/ *; grep -r x /")],
])("a late write during %s may be a person's save", (_, call) => {
  const own = [{ ...call, startedAt: 1_000 }];
  expect([1_050, 9_000].map((changedAt) => doubtOf({ own }, { changedAt }))).toEqual([undefined, "command"]);
});

test.each([
  ["grep -q x a || echo x >> a; npm test", "command"],
  ["test -f b && cd . && sed -i s/x/y/ a; npm test", "command"],
  ["grep x a | wc -l &&\n echo x | tee a; npm test", "command"],
  ["grep -q x a || echo x >> a", undefined],
  ["grep x a; cd . && sed -i s/x/y/ a && npm test", undefined],
])("the only write to a file during %j, which may skip it, has the doubt %s", (command, doubt) => {
  expect(doubtOf({ own: [run(command, 1_000)] })).toBe(doubt);
});

test("a file that appears is a command's only if it moved a recorded file there, which undo can put back", () => {
  const appearing = (command, removed) => judge({ own: [run(command)] }, { before: null, removed });
  expect(appearing("echo x > a", [])).toEqual({ doubt: "appeared", command: "echo x > a" });
  expect(appearing("mv b a", []).movedFrom).toBeUndefined();
  expect(appearing("mv sub/a .", ["/p/sub/a"]).movedFrom).toBe("sub/a");
  expect(appearing("mv b a; mv .env a", ["/p/b"]).movedFrom).toBeUndefined();
  const moved = change("1", "2", { before: null, ...appearing("git mv b a", ["/p/b"]) });
  const doubtWith = (source) => creditMoves([moved, change("1", "2", { path: "b", after: null, ...source })])[0].doubt;
  expect([{}, { doubt: "between" }, { after: version("3") }].map(doubtWith)).toEqual([
    undefined,
    "appeared",
    "appeared",
  ]);
});

test("what is written between a call's end and its snapshot is not the call's", () => {
  const interval = { own: [{ path: "a", endedAt: 100 }], others: [] };
  expect([100, 101].map((changedAt) => doubtOf(interval, { changedAt }))).toEqual([undefined, "between"]);
  const late = { changedAt: 101, bornAt: 101 };
  // The call may have changed it too, so it is flagged and not dropped.
  expect(cameAfter(100, change("1", "2"), interval, late)).toBe(false);
  expect(cameAfter(100, change("1", "2", { before: null }), interval, late)).toBe(true);
  expect(cameAfter(100, change("1", "2"), { own: [] }, late)).toBe(true);
});

test("one doubtful step, or one that is missing, puts the whole file in doubt", () => {
  expect(join(change("1", "2"), change("2", "3"), "unwatched")).toEqual(change("1", "3"));
  expect(join(change("1", "2", { doubt: "between" }), change("2", "3"), "unwatched").doubt).toBe("between");
  expect(join(change("1", "2"), change("2", "3", { doubt: "shared" }), "unwatched").doubt).toBe("shared");
  expect(join(change("1", "2"), change("x", "3"), "unwatched").doubt).toBe("unwatched");
});

test("a chat's changes leave out what was undone or changed back", () => {
  expect(overall([change("1", "2"), change("2", "1")])).toEqual([]);
  expect(overall([change("1", "2"), change("2", "3", { undo: change("3", "2") })])).toEqual([change("1", "2")]);
});

test("what changes during a person's command is theirs, unless a call of the turn could have changed it", () => {
  const during = (own, more = {}) => isPersons(change("1", "2"), { own, others: [{ byPerson: true }], ...more });
  expect([during([]), during([{ path: "b" }])]).toEqual([true, true]);
  expect([during([COMMAND]), during([{ path: "a" }])]).toEqual([false, false]);
  expect([during([], { unwatched: true }), during([], { others: [COMMAND] })]).toEqual([false, false]);
});
