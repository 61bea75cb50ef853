import { chmodSync, mkdirSync } from "node:fs";
import { homedir, hostname } from "node:os";
import { pino } from "pino";
import type { Environment } from "../agents/agent.ts";
import type { DataPaths } from "../client/paths.ts";
import { tryLock } from "../journal/database.ts";
import { Journal } from "../journal/journal.ts";
import type { HostInfo } from "../protocol/host.ts";
import { AccountAgents } from "./accounts/account-agents.ts";
import { accountMethods } from "./accounts/methods.ts";
import { AgentCatalog } from "./agents/agent-catalog.ts";
import { keeperOf } from "./agents/keeper-client.ts";
import { knownAgents } from "./agents/known-agents.ts";
import { agentMethods } from "./agents/methods.ts";
import { withOwnCommand } from "./agents/own-command.ts";
import { Attachments } from "./attachments/attachments.ts";
import { storeEmbeddedImages } from "./attachments/embedded-images.ts";
import { attachmentMethods } from "./attachments/methods.ts";
import { raceMethods } from "./attempts/methods.ts";
import { endInterruptedMerges } from "./branches/merge-queue.ts";
import { branchMethods } from "./branches/methods.ts";
import { Histories } from "./changes/histories.ts";
import { changesMethods } from "./changes/methods.ts";
import { AgentDriver } from "./chats/agent-driver.ts";
import { ChatFactory } from "./chats/chat-factory.ts";
import { Chats } from "./chats/chats.ts";
import type { AgentsFate } from "./chats/live-chat.ts";
import { chatMethods } from "./chats/methods.ts";
import { commandMethods } from "./commands/methods.ts";
import { type CommandServices, commandServices } from "./commands/services.ts";
import { devServerMethods } from "./dev-servers/methods.ts";
import { Devices } from "./devices/devices.ts";
import { deviceMethods } from "./devices/methods.ts";
import { forwardMethods } from "./forward/methods.ts";
import { historyMethods } from "./history/methods.ts";
import { Transcripts } from "./history/transcripts.ts";
import { inspectionMethods } from "./inspection/methods.ts";
import { Jobs } from "./jobs/jobs.ts";
import type { Address } from "./listeners/bind-address.ts";
import { type Listeners, openListeners } from "./listeners/listeners.ts";
import { reachMethods } from "./listeners/methods.ts";
import { machineMethods } from "./machine/methods.ts";
import { previewMethods } from "./preview/methods.ts";
import { prewarmMethods } from "./prewarm/methods.ts";
import { PrewarmPool } from "./prewarm/prewarm-pool.ts";
import { promptMethods } from "./prompts/methods.ts";
import { pullRequestMethods } from "./pull-requests/methods.ts";
import { pushMethods } from "./push/methods.ts";
import { startPush } from "./push/push.ts";
import { serveMethods } from "./rpc/dispatcher.ts";
import type { Services } from "./rpc/handler.ts";
import { Invalidations, invalidationMethods } from "./rpc/invalidations.ts";
import { ruleMethods } from "./rules/methods.ts";
import { scheduleMethods } from "./schedules/methods.ts";
import { type Config, followConfig } from "./settings/config.ts";
import { settingsMethods } from "./settings/methods.ts";
import { watchConfig } from "./settings/watch.ts";
import { defaultWorkingLimit } from "./settings/working-limit.ts";
import { shellMethods } from "./shells/methods.ts";
import { shellsOnDemand } from "./shells/shells-on-demand.ts";
import { terminalMethods } from "./terminal/methods.ts";
import { TerminalSessions } from "./terminal/terminal-sessions.ts";
import { keepIndexed } from "./timeline/indexer.ts";
import { timelineMethods } from "./timeline/methods.ts";
import { AutoChecks } from "./unattended/auto-checks.ts";
import { unattendedMethods } from "./unattended/methods.ts";
import { stayAwake } from "./unattended/stay-awake.ts";
import { Folders } from "./workspaces/folders.ts";
import { workspaceMethods } from "./workspaces/methods.ts";
import { Workspaces } from "./workspaces/workspaces.ts";
import { Worktrees } from "./workspaces/worktrees.ts";

export type HostOptions = Address & {
  paths: DataPaths;
  /** What the agents get. */
  env: Environment;
  webRoot: string;
  keeperProgram: string;
  /** An agent's `reins` command runs this file. */
  program?: string;
  version: string;
  /** Tells whether Reins or Node has been replaced since this host started. */
  isOutdated?: () => boolean;
  demo?: HostInfo["demo"];
};

export type Host = {
  url: string;
  port: number;
  relay: Listeners["relay"];
  tailscale: Listeners["tailscale"];
  pairingLink: Listeners["pairingLink"];
  close(agents: AgentsFate): Promise<void>;
  /** Resolves once the host has closed, whoever asked it to. */
  closed: Promise<void>;
};

export class HostAlreadyRunning extends Error {
  override readonly name = "HostAlreadyRunning";
}

export async function startHost(options: HostOptions): Promise<Host> {
  const { paths } = options;
  mkdirSync(paths.home, { recursive: true });
  chmodSync(paths.home, 0o700);
  const unlock = tryLock(paths.lock);
  if (!unlock) throw new HostAlreadyRunning(`A host already runs in ${paths.home}.`);
  let journal: Journal | undefined;
  const release = () => {
    journal?.close();
    unlock();
  };
  try {
    const currentConfig = followConfig(paths.config);
    journal = new Journal(paths.journal, (item) => storeEmbeddedImages(paths.attachments, item));
    return await serve(options, journal, currentConfig, release);
  } catch (error) {
    release();
    throw error;
  }
}

async function serve(
  options: HostOptions,
  journal: Journal,
  currentConfig: () => Config,
  release: () => void,
): Promise<Host> {
  const { paths, env, version, demo } = options;
  const log = pino(
    { base: null },
    pino.destination({ dest: paths.log, sync: true, mode: 0o600 }).on("error", () => {}),
  );
  const agentSettings = () => currentConfig().agents;
  const agentEnv = options.program ? withOwnCommand(env, paths.home, options.program) : env;
  const agents = new AgentCatalog(knownAgents(agentEnv, agentSettings), new AccountAgents(agentEnv, agentSettings));
  const folders = new Folders(journal, agents, env.HOME || homedir());
  const attachments = new Attachments(paths.attachments, journal.attachments);
  const histories = new Histories(paths, env, journal, log);
  const worktrees = new Worktrees(paths.home, env, journal, folders, () => commands);
  const keeper = keeperOf(paths, options.keeperProgram);
  const prewarmed = new PrewarmPool(keeper);
  const transcripts = new Transcripts(agents, journal);
  const workspaces = new Workspaces(journal, env);
  const shared = {
    paths,
    workspaces,
    journal,
    agents,
    folders,
    attachments,
    histories,
    worktrees,
    transcripts,
    prewarmed,
  };
  const chats: Chats = new Chats({
    journal,
    log,
    createDriver: (chat) => new AgentDriver(chat, { ...shared, setups: commands.setups, keeper, log }),
    autoResume: () => currentConfig().autoResume,
    maxWorking: () => currentConfig().maxWorking ?? defaultWorkingLimit(env),
    idleMs: () => currentConfig().idleMinutes * 60_000,
  });
  const terminals = new TerminalSessions({ ...shared, chats }, log);
  const invalidations = new Invalidations();
  const jobs = new Jobs(paths.home, keeper, env);
  const commands: CommandServices = commandServices({ ...shared, chats, invalidations, jobs });
  const shells = shellsOnDemand(keeper, env, () => invalidations.publish("shell/list"));
  const devices = new Devices(journal.devices, log, () => invalidations.publish("device/list"));
  const awake = stayAwake({ chats, journal }, env, () => currentConfig().keepAwake, log);
  const onSettingsChange = () => {
    awake.update();
    chats.applyIdleTime();
    chats.slots.review();
    invalidations.publish("config/get", "agent/list", "agent/details", "agent/commands", "account/list");
  };
  const push = startPush(journal, chats, currentConfig, log);
  const identity = {
    id: journal.keys.hostId(),
    name: hostname(),
    version,
    pid: process.pid,
    homeFolder: folders.home,
    demo,
  };

  process.on("uncaughtExceptionMonitor", (error) => log.fatal({ err: error }, "Crashed"));

  let requestClose: (agents: AgentsFate) => void = () => {};
  const closed = new Promise<AgentsFate>((resolve) => {
    requestClose = resolve;
  }).then(async (fate) => {
    stopIndexing();
    stopWatchingConfig();
    push.close();
    awake.close();
    devices.close();
    terminals.close();
    jobs.close();
    await Promise.all([listeners.close(), chats.close(fate), prewarmed.close(), previews.close()]);
    if (fate === "end") await keeper.endAllExcept([]);
    keeper.close();
    await histories.close();
    if (fate === "end") journal.dropFragments();
    log.info("Stopped");
    release();
  });
  const close = (agents: AgentsFate) => {
    // A demo's data folder goes with it, so no host could come back for them.
    requestClose(demo ? "end" : agents);
    return closed;
  };

  const host: Services["host"] = {
    info: () => ({
      ...identity,
      url: listeners.url,
      relay: listeners.relay(),
      tailscale: listeners.tailscale(),
      restartDue: options.isOutdated?.() ?? false,
    }),
    async check() {
      const { runChecks } = await import("./machine/doctor.ts");
      return runChecks({ paths, env, agents: agents.all, hostPort: listeners.port, ...(await listeners.reach()) });
    },
    pairingLink: (link) => listeners.pairingLink(link),
    close,
  };
  const services = {
    ...shared,
    ...commands,
    chats,
    terminals,
    shells,
    invalidations,
    host,
    factory: new ChatFactory({ ...shared, ...commands, chats, invalidations }),
  };
  const terminal = terminalMethods(services);
  const previews = previewMethods(services, devices, env);
  const handlers = {
    ...terminal.handlers,
    ...machineMethods(services),
    ...invalidationMethods(invalidations),
    ...settingsMethods(services, onSettingsChange),
    ...agentMethods(services),
    ...accountMethods(services),
    ...unattendedMethods(services),
    ...deviceMethods(services, devices),
    ...reachMethods(services, () => listeners),
    ...pushMethods(services, push),
    ...workspaceMethods(services),
    ...commandMethods(services),
    ...devServerMethods(services),
    ...pullRequestMethods(services),
    ...timelineMethods(services),
    ...chatMethods(services),
    ...ruleMethods(services),
    ...inspectionMethods(services),
    ...promptMethods(services),
    ...scheduleMethods(services, push.sender, log),
    ...attachmentMethods(services),
    ...forwardMethods(),
    ...historyMethods(services),
    ...prewarmMethods(services),
    ...previews.handlers,
    ...changesMethods(services),
    ...branchMethods(services),
    ...raceMethods(services),
    ...shellMethods(services),
  };
  const accept = serveMethods(handlers, chats, devices, log);
  const opening: Promise<Listeners> = openListeners({
    ...options,
    keys: journal.keys,
    devices,
    log,
    onReachChange: () => invalidations.publish("pairing/status", "reach/status"),
    // One listener opens before the other, and nobody may see a chat before it has recovered.
    accept: (wire, actor) => void opening.then(() => accept(wire, actor), wire.close.bind(wire)),
  }).then(async (opened) => {
    await chats.recover(keeper, [...(await jobs.recover()), ...(await shells.recover())]);
    commands.ownCommands.recover();
    Promise.all([commands.setups.recover(), commands.checks.recover(), commands.devServers.recover()]).catch((err) =>
      log.error({ err }, "A job was lost"),
    );
    await endInterruptedMerges(services).catch((err) => log.error({ err }, "A merge was left in the queue"));
    new AutoChecks(services, log).start();
    await terminal.recover();
    return opened;
  });
  const listeners = await opening;
  const stopWatchingConfig = watchConfig(paths.config, onSettingsChange, log);
  const stopIndexing = keepIndexed(journal.index, log);
  histories.inBackground(histories.sweep());
  void attachments.sweepUntil(closed, log);
  log.info({ version, pid: process.pid, port: listeners.port }, "Started");
  return {
    url: listeners.url,
    port: listeners.port,
    relay: listeners.relay,
    tailscale: listeners.tailscale,
    pairingLink: host.pairingLink,
    close,
    closed,
  };
}
