import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { parseEnv } from "node:util";
import { providerVariables } from "../../agents/claude/providers.ts";

/** These variables decide whose account an agent uses, and how it reaches its model. */
const CARRIED_OVER = [
  /^(ANTHROPIC_\w+|CLAUDE_CONFIG_DIR|CLAUDE_CODE_(OAUTH_TOKEN|USE_\w+|SKIP_\w+_AUTH))$/,
  /^CLAUDE_CODE_(CLIENT_(CERT|KEY|KEY_PASSPHRASE)|CERT_STORE)$/,
  /^(OPENAI_(API_KEY|BASE_URL)|CODEX_(HOME|API_KEY))$/,
  /^(GEMINI_(API_KEY|CLI_HOME)|GOOGLE_(API_KEY|GEMINI_BASE_URL|GENAI_USE_\w+|CLOUD_(PROJECT|LOCATION)))$/,
  /^OPENCODE_CONFIG(_DIR)?$/,
  /^((HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS)$/i,
];

const HEADING = "# The environment of the Reins service and its agents, as NAME='value'. `reins restart` applies it.\n";

/**
 * Creates the file from `env`, and returns the names that it copied. A file that exists is the person's, and is only
 * made private. `leftOut` names the variables that the agents need from `env` and the file lacks.
 */
export async function ensureEnvironmentFile(file: string, env: NodeJS.ProcessEnv) {
  const wanted = await agentVariables(env);
  const isNew = !existsSync(file);
  const lines = wanted.flatMap((name) => {
    // The format has no escapes, so a value needs a kind of quote that it does not hold.
    const quote = ["'", "`", '"'].find((each) => !env[name]?.includes(each));
    return quote ? [`${name}=${quote}${env[name]}${quote}\n`] : [];
  });
  if (isNew) writeFileSync(file, HEADING + lines.join(""), { mode: 0o600, flag: "wx" });
  else chmodSync(file, 0o600);
  const stored = readEnvironmentFile(file);
  return {
    copied: isNew ? wanted.filter((name) => name in stored) : [],
    leftOut: wanted.filter((name) => !(name in stored)),
  };
}

/** Returns what a host would get from the service: the file's variables in place of this shell's. */
export async function serviceEnvironment(file: string, env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  const stored = readEnvironmentFile(file);
  const shellOnly = await agentVariables({ ...env, ...stored });
  const others = Object.entries(env).filter(([name]) => !shellOnly.includes(name));
  return { ...Object.fromEntries(others), ...stored };
}

/** A cloud's keys can do much more than reach a model, so they count only where that cloud is the provider. */
async function agentVariables(env: NodeJS.ProcessEnv): Promise<string[]> {
  const patterns = [...CARRIED_OVER, ...(await providerVariables(env))];
  return Object.keys(env).filter((name) => env[name] && patterns.some((pattern) => pattern.test(name)));
}

export function readEnvironmentFile(file: string): NodeJS.ProcessEnv {
  if (!existsSync(file)) return {};
  const lines = new TextDecoder().decode(readFileSync(file)).split(/\r?\n/);
  // Line by line, because Node's parser lets a comment or a stray word spoil the assignment after it.
  return Object.assign({}, ...lines.filter((line) => /^\s*\w/.test(line)).map((line) => parseEnv(`${line.trim()}\n`)));
}
