import { mkdirSync, writeFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { expect, onTestFailed, onTestFinished, test } from "vitest";
import { OTHER_AGENTS } from "../../src/demo/model/other-agents.ts";
import { addAgent, codex } from "../conformance/subjects.ts";
import { IDENTITY } from "../support/checkout.ts";
import { controlledTime } from "../support/time-control.ts";
import { until } from "../support/until.ts";
import { ownWorld } from "../support/world.ts";
import { audit, clock, ModelLog } from "./audit.ts";
import { Builder } from "./builder.ts";
import { ACCOUNTS, Latecomer, usageLimits } from "./latecomer.ts";
import { Night } from "./night.ts";
import { ProcessTracker } from "./process-tracker.ts";
import { Scheduler } from "./scheduler.ts";
import { SeededRandom } from "./seeded-random.ts";
import { CHATS, SimulatedUser } from "./simulated-user.ts";

const SEED = process.env.FAULT_SEED ?? "1";
/** The default is the smallest count that includes every kind of fault. */
const COUNT = Number(process.env.FAULT_COUNT ?? 14);
const LONGEST_GAP_MS = 1_400;
/** The clock jumps this far after each fault, so that schedules, later messages and resets fall due. */
const JUMP_SECONDS = 8;

/** The first third of the faults are of these kinds, which must interrupt nothing at all. */
const HARMLESS = ["connection", "connection", "host"];
/** Worse faults are rarer, or no turn would ever get far enough to be at risk. */
const ANY = [...HARMLESS, "connection", "host", "agent", "waitingAgent", "keeper", "reboot"];

const isAtRest = ({ status, queue }) => /idle|failed/.test(status) && !queue.length;

const time = controlledTime();
const options = { timeout: 180_000 + COUNT * 5_000, skip: process.platform !== "linux" };

test(`every promise holds through ${COUNT} faults of seed ${SEED}`, options, async () => {
  const modelLog = new ModelLog();
  const night = new Night(time, modelLog);
  const { struck, connections } = night;
  const world = await ownWorld({
    env: { ...time.env, ...IDENTITY },
    host: false,
    model: { script: modelLog.script, record: false, routes: [usageLimits(night), ...OTHER_AGENTS] },
  });
  Object.assign(world.env, world.offline);
  addAgent(world, codex);
  mkdirSync(world.paths.home, { recursive: true, mode: 0o700 });
  writeFileSync(world.paths.config, JSON.stringify({ agents: { claude: { accounts: ACCOUNTS } } }));
  const tracker = new ProcessTracker(world);
  const random = new SeededRandom(SEED);
  const people: SimulatedUser[] = [];
  onTestFailed(() =>
    console.log(struck.map(({ fault, to }) => `${clock(to)} ${fault}`).join(", "), ...tracker.crashes),
  );
  onTestFinished(async () => {
    for (const connection of connections) connection.close();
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
      const online = () => connections.filter((connection) => connection.online);
      await until(() => online().length);
      await random.pick(online()).lose(random);
    },
    agent: () => killOne(() => tracker.agents()),
    waitingAgent: () =>
      killOne(() => tracker.agents().filter(({ pid }) => people.some((each) => each.waitingAgent === pid))),
    keeper: () => killOne(() => tracker.keepers()),
    host: () => killWithHost(() => tracker.hosts()),
    reboot: () => killWithHost(() => tracker.allButGit()),
  };

  async function strike() {
    await until(() => people.every(({ prompts }) => modelLog.reached.has(prompts[0]?.text)));
    const [harmless, any] = [random.deal(HARMLESS), random.deal(ANY)];
    while (struck.length < COUNT) {
      await random.pause(LONGEST_GAP_MS);
      const fault = (struck.length < COUNT / 3 ? harmless : any).next().value;
      const from = night.now();
      await faults[fault]();
      struck.push({ fault, harmful: !HARMLESS.includes(fault), from, to: night.now() });
      night.advance(JUMP_SECONDS);
    }
    night.isOver = true;
    for (const person of people) person.stopPrompting();
    world.client = await connect();
    await Promise.all([finishNight(), ...people.map(({ chat }) => chat.until(isAtRest))]);
  }

  /** Moves the clock on until nothing more is due. */
  async function finishNight() {
    while (!(await Promise.race([timedWork, pause(250)]))) {
      night.advance(JUMP_SECONDS);
      await scheduler.wakeClock();
    }
  }

  tracker.startHost();
  world.client = await connect();
  for (const { agent, mode } of CHATS) {
    people.push(new SimulatedUser(night.connect(world), await world.newChat({ agent, mode }), mode, SEED));
  }
  const scheduler = new Scheduler(world, night);
  const latecomer = new Latecomer(world, night);
  const builder = new Builder(world, night);
  const timedWork = Promise.all([scheduler.work(), latecomer.work()]);
  await Promise.all([strike(), timedWork, builder.work(), ...people.map((person) => person.work())]);

  const counts = {};
  for (const person of people) {
    // The last fault may have struck an idle agent, and the host may not know yet.
    await person.chat.until(({ agentPid }) => !agentPid || tracker.agents().some(({ pid }) => pid === agentPid));
    counts[person.mode] = await audit(person, modelLog, struck);
    // The chat must still work after all the faults.
    expect.soft(await person.chat.turn("say still here")).toBe("still here");
  }
  const nightCounts = {};
  for (const each of [builder, latecomer, scheduler]) Object.assign(nightCounts, await each.audit());
  const tally = Object.keys(faults).map((kind) => `${struck.filter(({ fault }) => fault === kind).length} ${kind}`);
  console.log(tally.join(", "), nightCounts);
  console.table(counts);

  expect((await world.reins("stop")).code).toBe(0);
  await expect.poll(() => tracker.leftovers()).toEqual([]);
  expect(tracker.crashes).toEqual([]);
});
