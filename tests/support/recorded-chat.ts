import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { createPatch } from "diff";
import { CLOCK_SLACK_MS } from "../../src/core/attribution.ts";
import { ChatRecorder } from "../../src/host/changes/chat-recorder.ts";
import { Histories } from "../../src/host/changes/histories.ts";
import { Review } from "../../src/host/changes/review.ts";
import { Journal } from "../../src/journal/journal.ts";
import { checkout, IDENTITY } from "./checkout.ts";
import { person, SimulatedChat } from "./simulated-chat.ts";

/**
 * The real recorder, journal, snapshots and review on a real repository, in this process. The test makes the agent's
 * calls. `setup` runs in the new repository, which is `project` under `root`.
 */
export function recordedChat(setup: string, parent = tmpdir()) {
  const root = realpathSync(mkdtempSync(join(parent, "reins-recorded-")));
  const [cwd, home] = [join(root, "project"), realpathSync(mkdtempSync(join(tmpdir(), "reins-data-")))];
  mkdirSync(cwd);
  const folder = checkout(cwd);
  folder.sh(`git init -q -b main; ${setup}`);

  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1", ...IDENTITY };
  const journal = new Journal(join(home, "journal.db"));
  const errors = [];
  const histories = new Histories({ home }, env, journal, { error: ({ err }) => errors.push(err) });
  const state = { ...new SimulatedChat("full").state, cwd };
  let { seq } = journal.commit(undefined, { state, items: [], queued: [], effects: [] }, Date.now());
  let listener = (_event) => {};
  let ids = 0;
  const chat = {
    state: { ...state, owner: { kind: "agent", phase: "ready", run: { reported: "full" } } },
    subscribe: (_after, subscriber) => {
      listener = subscriber;
    },
    append(dated) {
      const added = journal.append(state.id, { state, seq }, dated);
      seq = added.seq;
      listener({ type: "commit", ...added });
    },
  };
  const recorder = new ChatRecorder(chat, histories, journal, () => true);
  const review = new Review(chat, journal, histories);
  const add = (item) => chat.append([{ ...item, at: Date.now() }]);

  /** With `whileAsking`, the call waits for a person that long. No snapshot follows it, unless the test looks. */
  async function call({ whileAsking, ...fields }, work) {
    const item = { id: `call-${++ids}`, kind: "tool", text: "A call", ...fields };
    add({ ...item, status: "running" });
    // A real agent takes longer than this between two calls.
    await pause(2 * CLOCK_SLACK_MS);
    await recorder.before(item.id, { file: fields.path, command: fields.command });
    if (whileAsking) {
      recorder.waits(item.id);
      await whileAsking();
      await recorder.before(item.id, { file: fields.path, command: fields.command });
    }
    add({ ...item, status: "done", ...(await work()) });
  }

  /** A real shell takes longer to start than a file's clock lags. */
  const runInShell = (script: string) => pause(3 * CLOCK_SLACK_MS).then(() => folder.sh(script));

  return {
    ...folder,
    ...{ root, home, env, chat, journal, histories, review, call },

    /** Resolves with the prompt's id once the turn is recorded. */
    async turn(work: () => Promise<unknown>) {
      const id = `prompt-${++ids}`;
      chat.state.owner.turn = { id, phase: "sent", prompted: true };
      add({ id, kind: "user", text: `Prompt ${ids}` });
      await work();
      chat.state.owner.turn = undefined;
      chat.append([]);
      await review.settled();
      if (errors.length) throw errors[0];
      return id;
    },

    /** An edit call, which gets the file's text, or "" if there is no such file. `hooks` runs after its write. */
    edit: (name: string, change: (text: string) => string, hooks?: () => unknown) =>
      call({ tool: "Edit", category: "edit", path: join(cwd, name) }, async () => {
        const created = !(name in folder.contents());
        const before = created ? "" : folder.read(name);
        folder.write(name, change(before));
        const patch = createPatch(name, before, folder.read(name)).replace(/^[^@]*/, "");
        await hooks?.();
        return { diffs: [{ path: name, patch, created }] };
      }),

    /** A command. With `meanwhile`, it goes on to run tests, for as long as that takes. */
    run: (script: string, meanwhile?: () => unknown) =>
      call({ tool: "Bash", category: "command", command: meanwhile ? `${script}; npm test` : script }, async () => {
        await runInShell(script);
        await meanwhile?.();
      }),

    /** A command that waits for a person, who does `whileAsking` before they allow it. */
    allowed: (command: string, whileAsking: () => unknown) =>
      call({ tool: "Bash", category: "command", command, whileAsking }, async () => {
        await runInShell(command);
      }),

    undo: (choice = {}) => review.reverse(choice, undefined, person),

    async close() {
      await histories.close();
      journal.close();
      for (const each of [root, home]) rmSync(each, { recursive: true });
    },
  };
}
