// What Reins adds to each command that an agent runs, and the time from Allow to a command's effect on the disk.
import { watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { Store } from "../../src/client/store.ts";
import type { Chat } from "../../src/protocol/chat.ts";
import type { TestChat } from "../../tests/support/chat.ts";
import { BARE_SDK, bareSession } from "../support/bare-sdk.ts";
import { type Bench, openWorld } from "../support/bench.ts";
import { largeRepository } from "../support/large-repository.ts";
import { inTurns, timed } from "../support/timing.ts";

const COMMANDS = 15;
/** A person takes at least this long to read a request. It also lets the last turn's work end. */
const PAUSE_MS = 500;

export async function measure(bench: Bench) {
  const world = await openWorld(bench, { model: { record: false } });
  const large = join(world.root, "large");
  await largeRepository(large);
  let made = 0;
  const newFile = () => `made-${made++}.txt`;

  for (const [size, cwd] of Object.entries({ small: await world.repository(), "50,000 files": large })) {
    function report(what: string, { reins, bare }, atMostTimes: number) {
      const baseline = { what: BARE_SDK, value: bare };
      bench.report({ what: `${what}, ${size}`, value: reins, unit: "ms", baseline, atMostTimes });
    }

    // Reins can't tell from such a command which files it writes.
    writeFileSync(join(cwd, "script.sh"), 'echo hello > "$1"\n');
    const script = (file: string) => `run sh script.sh ${file}`;

    const free = await world.newChat({ cwd, mode: "full" });
    // The folder's first snapshot copies every file, and has a measure of its own.
    await free.turn(script(newFile()));
    const freeBare = bareSession(world, cwd, { permissionMode: "bypassPermissions" });
    bench.atEnd(freeBare.close);
    const commands = {
      reads: () => "run echo hello",
      writes: () => `run echo hello > ${newFile()}`,
      "runs a script": () => script(newFile()),
    };
    for (const [kind, command] of Object.entries(commands)) {
      async function each(turn: (prompt: string) => Promise<unknown>) {
        await delay(PAUSE_MS);
        return (await timed(() => turn(Array.from({ length: COMMANDS }, command).join(" ;; ")))) / COMMANDS;
      }
      const times = await inTurns(3, {
        reins: () => each((prompt) => turnIn(free, world.client.chats(), prompt)).finally(() => free.idle()),
        bare: () => each(freeBare.turn),
      });
      report(`A command that ${kind}`, times, cwd === large ? 1.5 : 1.3);
    }

    /** Calls `allow`, and returns the time until `file` is there. */
    async function untilMade(file: string, allow: () => unknown) {
      await delay(PAUSE_MS);
      const watcher = watch(cwd);
      const appeared = new Promise((resolve) => watcher.on("change", (_, name) => name === file && resolve(name)));
      return timed(() => Promise.all([appeared, allow()])).finally(() => watcher.close());
    }
    const asking = await world.newChat({ cwd, mode: "ask" });
    let onRequest: (allow: () => void) => void;
    const askingBare = bareSession(world, cwd, {
      canUseTool: (_tool, updatedInput) =>
        new Promise((resolve) => onRequest(() => resolve({ behavior: "allow", updatedInput }))),
    });
    bench.atEnd(askingBare.close);
    const turns = {
      Allow: (file: string) => [`run touch ${file}`],
      "Allow for a script": (file: string) => [script(newFile()), script(file)],
      "Allow for a script, as a turn's first call": (file: string) => [script(file)],
    };
    for (const [what, stepsFor] of Object.entries(turns)) {
      /** Allows all the steps, and times the last. */
      async function allowing(start: (prompt: string) => Promise<unknown>, next: () => Promise<() => unknown>) {
        const file = newFile();
        const steps = stepsFor(file);
        const turn = start(steps.join(" ;; "));
        for (const _earlier of steps.slice(1)) await (await next())();
        return untilMade(file, await next()).finally(() => turn);
      }
      const times = await inTurns(7, {
        reins: () =>
          allowing(
            (prompt) => asking.send(prompt),
            async () => {
              const params = { chat: asking.id, request: (await asking.request()).id, answer: { type: "allow" } };
              return () => world.client.call("chat/answer", params);
            },
          ).finally(() => asking.idle()),
        bare: () => allowing(askingBare.turn, () => new Promise((resolve) => (onRequest = resolve))),
      });
      report(`${what}, until the effect on disk`, times, 1.3);
    }
  }
}

/** Hears of the turn's end as the app and the bare SDK do. Asking for it now and then would add to the time. */
async function turnIn(chat: TestChat, chats: Store<Chat[] | undefined>, prompt: string) {
  const hasStatus = (wanted: boolean) =>
    new Promise<void>((resolve) => {
      const stop = chats.subscribe(() => {
        if ((chats.get()?.find(({ id }) => id === chat.id)?.status === "running") !== wanted) return;
        stop();
        resolve();
      });
    });
  await Promise.all([hasStatus(true), chat.send(prompt)]);
  await hasStatus(false);
}
