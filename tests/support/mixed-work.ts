import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import fc from "fast-check";
import { ONE_WRITE_MS } from "../../src/core/attribution.ts";
import { recordedChat } from "./recorded-chat.ts";

const file = fc.constantFrom("a", "b", "dir/c", "new", "dir/new");
const step = (...kinds: string[]) => fc.record({ kind: fc.constantFrom(...kinds), file, other: file });

/** One turn's steps, in which the agent, the person and git all change a few files. */
export const mixedWork = fc.array(
  fc.oneof(
    step("edit", "append", "sed", "move", "remove", "script", "pattern"),
    step("save", "stage", "look", "saveWhileAsking", "saveDuringTests", "saveAfterSed"),
    step("stashPop", "pull", "moveIgnored", "copyIgnored"),
  ),
  { minLength: 2, maxLength: 6 },
);

/**
 * Plays the steps as one turn. Every line that is written is unique, and those of the turn start with "agent".
 * The caller closes the chat that it gets.
 */
export async function playMixedWork(steps) {
  const chat = recordedChat(`mkdir dir; for f in a b dir/c; do seq -f "base $f %g" 8 > $f; done
    echo '.env*' > .gitignore; git add -A; git commit -qm Start
    git switch -qc theirs; echo 'colleague 1' >> b; echo 'colleague 2' > pulled; git add -A; git commit -qm Theirs
    git switch -q main; sed -i '4a person stashed' a; echo 'person untracked' > stashed; git stash -qu`);
  const { sh, run, cwd } = chat;
  let lines = 0;
  const line = (who: string) => `${who} ${++lines}`;
  const exists = (name: string) => existsSync(join(cwd, name));
  const save = (name: string) => sh(`echo ${line("person")} >> ${name}`);
  const sed = (name: string) => (exists(name) ? `sed -i '1i ${line("agent")}' ${name}` : "true");
  const secret = () => sh(`echo ${line("secret")} > .env`);
  const actions = {
    edit: (name) => chat.edit(name, (text) => `${line("agent")}\n${text}`),
    append: (name) => run(`echo ${line("agent")} >> ${name}`),
    sed: (name) => run(sed(name)),
    move: (name, other) => exists(name) && name !== other && run(`mv ${name} ${other}`),
    remove: (name) => run(`rm -f ${name}`),
    script: (name) => run(`sh -c 'echo ${line("agent")} >> ${name}'`),
    pattern: () => run(`sed -i '1i ${line("agent")}' dir/* || true`),
    save,
    look: () => chat.review.settled(),
    saveWhileAsking: (name, other) => chat.allowed(`echo ${line("agent")} >> ${other}`, () => save(name)),
    stage: (name) => exists(name) && sh(`git add ${name}`),
    saveDuringTests: (name, other) => run(`ls ${other} || true`, () => save(name)),
    saveAfterSed: (name, other) =>
      run(sed(other), async () => {
        // A save that comes sooner than this can't be told from the command's own write.
        await pause(ONE_WRITE_MS * 1.5);
        save(name);
      }),
    stashPop: () => run("git stash pop || true"),
    pull: () => run("git pull --ff-only . theirs || true"),
    moveIgnored(name) {
      secret();
      return run(`mv .env ${name} && sed -i '1i ${line("agent")}' ${name}`);
    },
    copyIgnored(name) {
      secret();
      return run(`cat .env >> ${name} && rm .env`);
    },
  };
  const turn = await chat.turn(async () => {
    await chat.edit("own", () => `${line("agent")}\n`);
    for (const { kind, file, other } of steps) await actions[kind](file, other);
  });
  return { chat, turn };
}
