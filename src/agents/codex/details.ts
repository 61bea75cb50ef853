import type { AgentDetails, AgentOption } from "../../protocol/host.ts";
import { problemOf } from "../failures.ts";
import { fieldsOf, textOf } from "../fields.ts";
import { type AppServer, entriesOf, withAppServer } from "./app-server.ts";
import type { Installation } from "./installation.ts";
import type { TemporaryFolders } from "./modes.ts";
import type { Model } from "./protocol.ts";

/** What a chat runs with where it has chosen nothing. `tier` is a service tier, such as that of fast mode. */
export type Defaults = { model: string; effort: string | null; tier: string | null };

export type Catalog = {
  models: Model[];
  defaults: Defaults;
  hasSubscription: boolean;
  instructions?: string;
  temporaryFolders?: TemporaryFolders;
  /** The person has a permission profile of their own, which may hide files. */
  hasOwnProfile?: boolean;
};

const FAST = "priority";

/** Throws if Codex is signed out, or if `options` in config.json names one that it lacks. */
export async function readCatalog(server: AppServer, { options = {} }: Installation, cwd?: string): Promise<Catalog> {
  const [{ account, requiresOpenaiAuth }, { config }] = await Promise.all([
    server.call("account/read", {}),
    server.call("config/read", { cwd }),
  ]);
  if (requiresOpenaiAuth && !account) throw new Error("It is not signed in.");
  const models: Model[] = [];
  for await (const model of entriesOf((cursor) => server.call("model/list", { cursor }))) models.push(model);

  const { model, reasoning_effort: effort, ...switches } = options;
  let tier = config.service_tier === "fast" ? FAST : textOf(config.service_tier) || null;
  for (const [id, value] of Object.entries(switches)) tier = tierAfter(models, tier, { id, value });
  const defaults = {
    model: model ?? (textOf(config.model) || (models.find(({ isDefault }) => isDefault)?.id ?? "")),
    effort: effort ?? (textOf(config.model_reasoning_effort) || null),
    tier,
  };
  const { exclude_slash_tmp, exclude_tmpdir_env_var } = fieldsOf(config.sandbox_workspace_write);
  return {
    models,
    defaults,
    temporaryFolders: {
      excludeSlashTmp: exclude_slash_tmp === true,
      excludeTmpdirEnvVar: exclude_tmpdir_env_var === true,
    },
    hasOwnProfile: /^[^:]/.test(textOf(config.default_permissions)),
    hasSubscription: account?.type === "chatgpt",
    instructions: textOf(config.developer_instructions),
  };
}

export function readDetails(installation: Installation): Promise<AgentDetails> {
  return withAppServer(installation, async (server) => {
    const { models, defaults } = await readCatalog(server, installation);
    const listed = models.map((model) => {
      const { id, displayName: name, description } = model;
      return { id, name, description, efforts: effortsOf(model) };
    });
    const own = listed.find(({ id }) => id === defaults.model) ?? {
      id: defaults.model,
      name: defaults.model,
      efforts: [],
    };
    const others = listed.filter((model) => model !== own);
    return { models: [own, ...others], options: optionsOf(models, defaults.tier), problem: null };
  }).catch((error) => ({ models: [], problem: problemOf(installation, error) }));
}

export function effortsOf(model: Model): string[] {
  return model.supportedReasoningEfforts.map(({ reasoningEffort }) => reasoningEffort);
}

/** Each service tier is a switch, and at most one is on. */
export function optionsOf(models: Model[], current: string | null): AgentOption[] {
  return tiersOf(models).map(({ id, name, description }) => ({
    id: switchFor(id),
    name: `${name} mode`,
    value: id === current ? "on" : "off",
    choices: [
      { value: "off", name: "Off" },
      { value: "on", name: "On", description },
    ],
    models: models.filter(({ serviceTiers }) => serviceTiers.some((tier) => tier.id === id)).map((model) => model.id),
  }));
}

export function tierAfter(models: Model[], current: string | null, { id, value }: { id: string; value: string }) {
  const tier = tiersOf(models).find((each) => switchFor(each.id) === id)?.id;
  if (!tier) throw new Error(`It has no option "${id}".`);
  if (value === "on" || value === "true") return tier;
  if (value !== "off" && value !== "false") throw new Error(`Its option "${id}" is on or off, and not "${value}".`);
  return current === tier ? null : current;
}

function tiersOf(models: Model[]): Model["serviceTiers"] {
  return [...new Map(models.flatMap(({ serviceTiers }) => serviceTiers).map((tier) => [tier.id, tier])).values()];
}

function switchFor(tier: string): string {
  return `${tier === FAST ? "fast" : tier}-mode`;
}
