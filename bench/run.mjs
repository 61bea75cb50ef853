// Runs the measures in bench/measures, or those that are named. docs/internals/performance.md says what each one does.
// Usage: npm run bench [-- NAME[:PART]… --json]
import { readdirSync } from "node:fs";
import { availableParallelism, cpus, loadavg, totalmem } from "node:os";
import { join, parse } from "node:path";
import { parseArgs } from "node:util";
import { createRunnableDevEnvironment, resolveConfig } from "vite";
import { standaloneScripts } from "../scripts/standalone-scripts.mjs";

const MEASURES = join(import.meta.dirname, "measures");

const known = readdirSync(MEASURES).map((file) => parse(file).name);
const { names, json } = readArguments();
/** With `--json`, standard output holds that alone. */
const say = json ? console.error : console.log;

const machine = {
  processor: `${availableParallelism()} × ${cpus()[0].model}`,
  memory: `${Math.round(totalmem() / 2 ** 30)} GB`,
  node: process.version,
};
const results = [];
const endings = [];

process.once("SIGINT", () => endAll().finally(() => process.exit(130)));

say(`${machine.processor}, ${machine.memory}, Node ${machine.node}`);
for (const name of names) results.push(await run(name));

const missed = results.filter(({ error, figures }) => error || figures.some(({ holds }) => holds === false));
say(missed.length ? `\nMissed or failed: ${missed.map(({ name }) => name).join(", ")}` : "\nEvery target holds.");
const printed = json ? `${JSON.stringify({ machine, measures: results }, null, 2)}\n` : "";
process.stdout.write(printed, () => process.exit(missed.length ? 1 : 0));

function readArguments() {
  try {
    const { positionals, values } = parseArgs({ allowPositionals: true, options: { json: { type: "boolean" } } });
    const unknown = positionals.find((name) => !known.includes(name.split(":")[0]));
    if (unknown) throw new Error(`There is no measure "${unknown}". The measures are ${known.join(", ")}.`);
    return { names: positionals.length ? positionals : known, json: values.json };
  } catch (error) {
    console.error(error.message);
    process.exit(2);
  }
}

async function run(name) {
  const result = { name, load: Number(loadavg()[0].toFixed(1)), figures: [] };
  const start = performance.now();
  say(`\n${name} (load ${result.load})`);
  try {
    const [file, part] = name.split(":");
    const module = await load(join(MEASURES, `${file}.ts`));
    await module.measure({
      part,
      report(figure) {
        result.figures.push(judge(figure));
        say(describe(result.figures.at(-1)));
      },
      atEnd: (ending) => endings.push(ending),
    });
  } catch (error) {
    result.error = error.message;
    console.error(error);
  }
  await endAll();
  return { ...result, seconds: Math.round((performance.now() - start) / 1000) };
}

/** Vite's `runnerImport` would close at once, and a measure's client loads some of its code on first use. */
async function load(file) {
  const resolve = { external: true, mainFields: [], conditions: ["node", "module-sync"] };
  const environments = { inline: { consumer: "server", dev: { moduleRunnerTransform: true }, resolve } };
  const inline = { configFile: false, envDir: false, plugins: [standaloneScripts()], environments };
  const options = { runnerOptions: { hmr: { logger: false } }, hot: false };
  const environment = createRunnableDevEnvironment("inline", await resolveConfig(inline, "serve"), options);
  await environment.init();
  endings.push(() => environment.close());
  return environment.runner.import(file);
}

async function endAll() {
  while (endings.length) await Promise.resolve().then(endings.pop()).catch(console.error);
}

function judge(figure) {
  const { value, baseline, atMost, atMostTimes } = figure;
  const ratio = baseline && value / baseline.value;
  if (atMostTimes !== undefined) return { ...figure, ratio, holds: ratio <= atMostTimes };
  return { ...figure, ratio, holds: atMost === undefined ? undefined : value <= atMost };
}

function describe({ what, value, unit, baseline, ratio, atMost, atMostTimes, holds }) {
  const amount = (number) => `${number >= 100 ? Math.round(number) : Number(number.toPrecision(3))} ${unit}`;
  const compared = baseline ? ` = ${ratio.toFixed(2)} × ${baseline.what} (${amount(baseline.value)})` : "";
  const target = atMostTimes === undefined ? `${atMost} ${unit}` : `${atMostTimes} ×`;
  const verdict = holds === undefined ? "" : `; at most ${target}: ${holds ? "holds" : "MISSED"}`;
  return `  ${what.padEnd(52)} ${amount(value)}${compared}${verdict}`;
}
