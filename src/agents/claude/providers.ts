import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../agent.ts";
import { fieldsOf } from "../fields.ts";
import { homeFolder } from "./environment.ts";
import { settingsInForce } from "./settings.ts";

type Cloud = {
  /** The cloud's own libraries read these variables. */
  variables: RegExp;
  /** Returns the credentials that the machine lacks. It looks only at variables and files. */
  missing(env: Environment): string | undefined;
};

/** `CLAUDE_CODE_USE_<id>` selects a provider, and `CLAUDE_CODE_SKIP_<id>_AUTH` leaves signing in to a gateway. */
type Provider = { id: string; name: string; cloud: Cloud; keys?: string[]; needsOneOf?: string[] };

const AWS: Cloud = {
  variables: /^AWS_\w+$/,
  missing(env) {
    const files = [
      env.AWS_SHARED_CREDENTIALS_FILE || join(homeFolder(env), ".aws", "credentials"),
      env.AWS_CONFIG_FILE || join(homeFolder(env), ".aws", "config"),
    ];
    const sections = files.flatMap((file) => [...readText(file).matchAll(/^\s*\[\s*(?:profile\s+)?(.+?)\s*\]/gm)]);
    const hasProfile = sections.some(([, name]) => name === (env.AWS_PROFILE || "default"));
    const hasKey = env.AWS_ACCESS_KEY_ID && env.AWS_SECRET_ACCESS_KEY;
    const hasRole =
      env.AWS_WEB_IDENTITY_TOKEN_FILE ||
      env.AWS_CONTAINER_CREDENTIALS_RELATIVE_URI ||
      env.AWS_CONTAINER_CREDENTIALS_FULL_URI ||
      (!isOn(env.AWS_EC2_METADATA_DISABLED) && runsOn(/amazon|xen/i));
    if (hasProfile || hasKey || hasRole) return undefined;
    return env.AWS_PROFILE
      ? `the AWS profile "${env.AWS_PROFILE}"`
      : "AWS credentials (AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY)";
  },
};

const GOOGLE: Cloud = {
  variables:
    /^(GOOGLE_(APPLICATION_CREDENTIALS|CLOUD_\w+)|GCLOUD_PROJECT|CLOUDSDK_\w+|CLOUD_ML_REGION|VERTEX_REGION_\w+)$/,
  missing(env) {
    const named = env.GOOGLE_APPLICATION_CREDENTIALS;
    if (named) return existsSync(named) ? undefined : `the file ${named}, which GOOGLE_APPLICATION_CREDENTIALS names`;
    const folder = env.CLOUDSDK_CONFIG || join(env.APPDATA || join(homeFolder(env), ".config"), "gcloud");
    const hasRole = env.METADATA_SERVER_DETECTION !== "none" && runsOn(/google/i);
    if (hasRole || existsSync(join(folder, "application_default_credentials.json"))) return undefined;
    return "Google credentials (GOOGLE_APPLICATION_CREDENTIALS, or `gcloud auth application-default login`)";
  },
};

const AZURE: Cloud = {
  variables: /^(AZURE_\w+|IDENTITY_(ENDPOINT|HEADER))$/,
  missing(env) {
    const hasLogin = existsSync(env.AZURE_CONFIG_DIR || join(homeFolder(env), ".azure"));
    if (hasLogin || env.AZURE_CLIENT_ID || env.IDENTITY_ENDPOINT || runsOn(/microsoft/i)) return undefined;
    return "Azure credentials (ANTHROPIC_FOUNDRY_API_KEY, or `az login`)";
  },
};

const PROVIDERS: Provider[] = [
  { id: "BEDROCK", name: "Amazon Bedrock", cloud: AWS, keys: ["AWS_BEARER_TOKEN_BEDROCK"] },
  { id: "MANTLE", name: "Amazon Bedrock", cloud: AWS, keys: ["AWS_BEARER_TOKEN_BEDROCK"] },
  { id: "ANTHROPIC_AWS", name: "Claude on AWS", cloud: AWS, keys: ["ANTHROPIC_AWS_API_KEY"] },
  { id: "VERTEX", name: "Google Vertex AI", cloud: GOOGLE },
  { id: "ANTHROPIC_GOOGLE_CLOUD", name: "Claude on Google Cloud", cloud: GOOGLE },
  {
    id: "FOUNDRY",
    name: "Microsoft Foundry",
    cloud: AZURE,
    keys: ["ANTHROPIC_FOUNDRY_API_KEY", "ANTHROPIC_FOUNDRY_AUTH_TOKEN"],
    needsOneOf: ["ANTHROPIC_FOUNDRY_RESOURCE", "ANTHROPIC_FOUNDRY_BASE_URL"],
  },
];

/** With one of these settings, a command of the person's own fetches the credentials. */
const CREDENTIAL_COMMANDS = ["awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh"];

/** Returns patterns for the variables that the selected cloud providers need, and no others. */
export async function providerVariables(env: Environment): Promise<RegExp[]> {
  return (await selection(env)).providers.map(({ cloud }) => cloud.variables);
}

/** Says what a selected cloud provider lacks. Claude Code starts without it, and fails only at the first prompt. */
export async function providerProblem(hostEnv: Environment): Promise<string | undefined> {
  const { env, providers, fetchesCredentials } = await selection(hostEnv);
  for (const { id, name, cloud, keys = [], needsOneOf } of providers) {
    const isSet = (variable: string) => env[variable];
    const isCovered = fetchesCredentials || isOn(env[`CLAUDE_CODE_SKIP_${id}_AUTH`]) || keys.some(isSet);
    const missing = needsOneOf && !needsOneOf.some(isSet) ? needsOneOf.join(" or ") : !isCovered && cloud.missing(env);
    if (missing) return `CLAUDE_CODE_USE_${id} selects ${name}, but Claude Code can't find ${missing}.`;
  }
  return undefined;
}

/** The person's settings can set variables too, and those win. */
async function selection(hostEnv: Environment) {
  const settings = await settingsInForce(hostEnv, homeFolder(hostEnv), false);
  const set = settings.flatMap((each) => Object.entries(fieldsOf(each.env)));
  const env: Environment = { ...hostEnv, ...Object.fromEntries(set.map(([name, value]) => [name, String(value)])) };
  return {
    env,
    providers: PROVIDERS.filter(({ id }) => isOn(env[`CLAUDE_CODE_USE_${id}`])),
    fetchesCredentials: settings.some((each) => CREDENTIAL_COMMANDS.some((name) => each[name])),
  };
}

function isOn(value = ""): boolean {
  return /^(1|true|yes|on)$/i.test(value.trim());
}

/** A cloud's own machine may have a role, which leaves no trace in variables or files. */
function runsOn(vendor: RegExp): boolean {
  return vendor.test(readText("/sys/class/dmi/id/sys_vendor"));
}

function readText(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}
