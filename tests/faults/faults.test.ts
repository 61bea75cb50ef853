import { expect, onTestFailed, onTestFinished, test } from "vitest";
import { OTHER_AGENTS } from "../../src/demo/model/other-agents.ts";
import { addAgent, codex } from "../conformance/subjects.ts";
import { until } from "../support/until.ts";
import { ownWorld } from "../support/world.ts";
import { audit, clock, ModelLog, type Strike } from "./audit.ts";
import { ProcessTracker } from "./process-tracker.ts";
import { SeededRandom } from "./seeded-random.ts";
import { CHATS, SimulatedUser } from "./simulated-user.ts";

const SEED = process.env.FAULT_SEED ?? "1";
/** The default is the smallest count that includes every kind of fault. */
const COUNT = Number(process.env.FAULT_COUNT ?? 14);
const LONGEST_GAP_MS = 1_400;

/** The first third of the faults are of these kinds, which must interrupt nothing at all. */
const HARMLESS = ["connection", "connection", "host"];
/** Worse faults are rarer, or no turn would ever get far enough to be at risk. */
const ANY = [...HARMLESS, "connection", "host", "agent", "waitingAgent", "keeper", "reboot"];

const options = { timeout: 180_000 + COUNT * 5_000, skip: process.platform !== "linux" };

test(`every promise holds through ${COUNT} faults of seed ${SEED}`, options, async () => {
  const modelLog = new ModelLog();
  const world = await ownWorld({
    host: false,
    model: { script: modelLog.script, record: false, routes: OTHER_AGENTS },
  });
  addAgent(world, codex);
  const tracker = new ProcessTracker(world);
  const random = new SeededRandom(SEED);
  const people: SimulatedUser[] = [];
  const struck: Strike[] = [];
  onTestFailed(() =>
    console.log(struck.map(({ fault, to }) => `${clock(to)} ${fault}`).join(", "), ...tracker.crashes),
  );
  onTestFinished(async () => {
    for (const person of people) person.leave();
    await tracker.kill(() => tracker.all());
  });
  const connect = () => until(() => world.connect().catch(() => undefined));

  async function killOne(candidates: ProcessTracker["all"]) {
    const victim = random.pick(await until(candidates, (found) => found.length));
    await tracker.kill(() => [victim]);
  }

  async function killWithHost(victims: ProcessTracker["all"]) {
    await tracker.kill(victims);
    await random.pause(200);
    tracker.startHost();
  }

  const faults = {
    async connection() {
      const online = () => people.filter((person) => person.online);
      await until(() => online().length);
      await random.pick(online()).loseConnection(random);
    },
    agent: () => killOne(() => tracker.agents()),
    waitingAgent: () =>
      killOne(() => tracker.agents().filter(({ pid }) => people.some((each) => each.waitingAgent === pid))),
    keeper: () => killOne(() => tracker.keepers()),
    host: () => killWithHost(() => tracker.hosts()),
    reboot: () => killWithHost(() => tracker.all()),
  };

  async function strike() {
    await until(() => modelLog.reached.size >= people.length);
    const [harmless, any] = [random.deal(HARMLESS), random.deal(ANY)];
    while (struck.length < COUNT) {
      await random.pause(LONGEST_GAP_MS);
      const fault = (struck.length < COUNT / 3 ? harmless : any).next().value;
      const from = Date.now();
      await faults[fault]();
      struck.push({ fault, harmful: !HARMLESS.includes(fault), from, to: Date.now() });
    }
    for (const person of people) person.stopPrompting();
    world.client = await connect();
    for (const { chat } of people) await chat.until(({ status, queue }) => /idle|failed/.test(status) && !queue.length);
  }

  tracker.startHost();
  world.client = await connect();
  for (const { agent, mode } of CHATS) {
    people.push(new SimulatedUser(world, await world.newChat({ agent, mode }), mode, SEED));
  }
  await Promise.all([strike(), ...people.map((person) => person.work())]);

  const counts = {};
  for (const person of people) {
    // The last fault may have struck an idle agent, and the host may not know yet.
    await person.chat.until(({ agentPid }) => !agentPid || tracker.agents().some(({ pid }) => pid === agentPid));
    counts[person.mode] = await audit(person, modelLog, struck);
    // The chat must still work after all the faults.
    expect.soft(await person.chat.turn("say still here")).toBe("still here");
  }
  const tally = Object.keys(faults).map((kind) => `${struck.filter(({ fault }) => fault === kind).length} ${kind}`);
  console.log(tally.join(", "));
  console.table(counts);

  expect((await world.reins("stop")).code).toBe(0);
  await expect.poll(() => tracker.leftovers()).toEqual([]);
  expect(tracker.crashes).toEqual([]);
});
