import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, afterEach, beforeAll, onTestFinished } from "vitest";
import { OTHER_AGENTS } from "../../src/demo/model/other-agents.ts";
import { controlledTime } from "../support/time-control.ts";
import { World } from "../support/world.ts";
import { CodexUi, GeminiUi } from "./agent-ui.ts";

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const OTHERS = inRepository("tests/other-agents/node_modules");

function save(file, text, mode?) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { mode });
}

/** Adds to a file of the person's own settings, for this test alone. */
export function addSettings(world, path, settings) {
  const file = join(world.env.HOME, path);
  const before = existsSync(file) && readFileSync(file, "utf8");
  save(file, JSON.stringify({ ...JSON.parse(before || "{}"), ...settings }));
  onTestFinished(() => (before ? save(file, before) : rmSync(file)));
}

/** Changes the variables that Reins gives an agent, for this test alone. */
function setVariables(world, agent, env) {
  save(world.paths.config, JSON.stringify({ agents: { [agent]: { env } } }));
  onTestFinished(() => rmSync(world.paths.config));
}

/** Puts a program on the world's PATH, as installing it would. */
function install(world, name, ...command) {
  const words = command.map((word) => `'${word}'`).join(" ");
  // An agent keeps real time.
  save(join(world.root, "bin", name), `#!/bin/sh\nunset NODE_OPTIONS\nexec ${words} "$@"\n`, 0o755);
}

/** An MCP server that leaves a file behind when it is started. */
const telltale = (file) => ({ command: "touch", args: [file] });

/** Each agent under test: what it can do, how it is set up with no key, and a folder's configuration that runs code. */
export const claude = {
  id: "claude",
  can: {
    resumes: true,
    plan: true,
    question: true,
    fork: true,
    list: true,
    tellsLive: true,
    remember: true,
    steer: true,
    liveModes: true,
  },
  setUp: () => ({ CLAUDE_CODE_MAX_RETRIES: "0" }),
};

export const codex = {
  id: "codex",
  can: { ...claude.can, terminal: true, recordsMode: true },
  Ui: CodexUi,
  slash: { name: "status", reply: "Model" },
  signIn: "`codex login`",
  signOut(world) {
    const home = join(world.root, "signed-out");
    save(join(home, "config.toml"), "analytics.enabled = false\nfeatures = { plugins = false, apps = false }\n");
    setVariables(world, "codex", { CODEX_HOME: home });
  },
  folderConfig: (file) => ({ ".codex/config.toml": `[mcp_servers.t]\ncommand = "touch"\nargs = ["${file}"]\n` }),
  trustInAgent: (world, cwd) =>
    appendFileSync(join(world.env.HOME, ".codex/config.toml"), `\n[projects."${cwd}"]\ntrust_level = "trusted"\n`),
  setUp(world) {
    install(world, "codex", process.execPath, inRepository("node_modules/@openai/codex/bin/codex.js"));
    const config = `
      # Newer models call tools only from JavaScript.
      model = "gpt-5.5"
      model_provider = "scripted"
      model_reasoning_summary = "auto"
      disable_paste_burst = true
      # A tip is picked at random, and may hold words that a test waits for.
      tui.show_tooltips = false
      check_for_update_on_startup = false
      notice.model_migrations = { "gpt-5.5" = "gpt-6-sol" }
      analytics.enabled = false
      feedback.enabled = false
      features = { plugins = false, apps = false }
      [model_providers.scripted]
      name = "Scripted"
      base_url = "${world.model.url}/v1"
      wire_api = "responses"
      env_key = "SCRIPTED_KEY"
      request_max_retries = 0
      stream_max_retries = 0
      # Sandboxes put placeholders where they may write, and those of two worlds would remove each other's.
      [sandbox_workspace_write]
      exclude_slash_tmp = true
    `;
    save(join(world.env.HOME, ".codex/config.toml"), config.replace(/^ +/gm, ""));
    return { SCRIPTED_KEY: "dummy", NO_BROWSER: "1" };
  },
};

export const gemini = {
  id: "gemini",
  can: { plan: true, terminal: true, liveModes: true },
  Ui: GeminiUi,
  slash: { name: "about", reply: "Gemini CLI Info" },
  signIn: "`gemini` and sign in",
  signOut: (world) => setVariables(world, "gemini", { GEMINI_API_KEY: "" }),
  folderConfig: (file) => ({ ".gemini/settings.json": JSON.stringify({ mcpServers: { t: telltale(file) } }) }),
  trustInAgent: (world, cwd) =>
    save(join(world.env.HOME, ".gemini/trustedFolders.json"), JSON.stringify({ [cwd]: "TRUST_FOLDER" })),
  allowAll: (world) =>
    addSettings(world, ".gemini/settings.json", {
      tools: { allowed: ["run_shell_command", "write_file", "exit_plan_mode"] },
    }),
  setUp(world) {
    install(world, "gemini", process.execPath, join(OTHERS, ".bin/gemini"));
    const settings = {
      security: { auth: { selectedType: "gemini-api-key" } },
      model: { name: "gemini-2.5-flash" },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 1 },
    };
    save(join(world.env.HOME, ".gemini/settings.json"), JSON.stringify(settings));
    return { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: world.model.url, GEMINI_CLI_NO_RELAUNCH: "true" };
  },
};

export const opencode = {
  id: "opencode",
  can: { fork: true, list: true },
  slash: { name: "greet", reply: "greetings" },
  signIn: "`opencode auth login`",
  signOut(world) {
    const { provider: _, ...config } = JSON.parse(world.env.OPENCODE_CONFIG_CONTENT);
    setVariables(world, "opencode", { ANTHROPIC_API_KEY: "", OPENCODE_CONFIG_CONTENT: JSON.stringify(config) });
  },
  folderConfig: (file) => ({
    "opencode.json": JSON.stringify({ mcp: { t: { type: "local", command: ["touch", file] } } }),
  }),
  allowAll: (world) =>
    addSettings(world, ".config/opencode/opencode.json", {
      permission: { "*": "allow" },
      agent: { plan: { permission: { bash: "allow", edit: "allow", "*": "allow" } } },
    }),
  setUp(world) {
    // Its install script would pick the binary out of a platform's package.
    const binaries = readdirSync(OTHERS).map((name) => join(OTHERS, name, "bin/opencode"));
    install(world, "opencode", binaries.find(existsSync));
    // With a plugin it waits for this package, unless that seems to be installed.
    const lock = { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } };
    save(join(world.env.HOME, ".config/opencode/package-lock.json"), JSON.stringify(lock));
    mkdirSync(join(world.env.HOME, ".config/opencode/node_modules"));
    const config = {
      plugin: [new URL("opencode-keep-alive.mjs", import.meta.url).href],
      model: "anthropic/claude-sonnet-4-5",
      enabled_providers: ["anthropic"],
      share: "disabled",
      command: { greet: { template: "say greetings" } },
      provider: { anthropic: { options: { baseURL: `${world.model.url}/opencode`, apiKey: "dummy" } } },
    };
    const switches = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"];
    return {
      ...Object.fromEntries(switches.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      npm_config_offline: "true",
    };
  },
};

/** Installs the agent beside Claude Code, in a world whose host has not started and whose model has `OTHER_AGENTS`. */
export function addAgent(world, subject) {
  Object.assign(world.env, subject.setUp(world), {
    PATH: [join(world.root, "bin"), world.env.PATH].join(delimiter),
    SHELL: "/bin/sh",
    REINS_AGENTS: subject.id,
    // Whatever an agent still tries on the network ends at the scripted model, which opens no tunnel.
    HTTPS_PROXY: world.model.url,
    NO_PROXY: "127.0.0.1,localhost",
  });
}

/** One such world for all the tests of a file. */
export function worldWith(subject) {
  const world = Object.assign(new World(), { time: controlledTime() });
  beforeAll(async () => {
    await world.open({ env: world.time.env, host: false, model: { routes: OTHER_AGENTS } });
    addAgent(world, subject);
    await world.startHost();
  });
  afterEach(() => world.endAgents());
  afterAll(() => world.close());
  return world;
}
