import type { DevServer, DevServers, RunningServers } from "../../protocol/dev-servers.ts";
import type { ProjectCommand } from "../../protocol/project-commands.ts";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import type { Actor } from "../../protocol/request.ts";
import type { DevServerRun, Workspace } from "../../protocol/workspace.ts";
import { FolderQueues } from "../../workspace/folder-queues.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { PORTS_EACH, portOf } from "../commands/ports.ts";
import { notAccepted } from "../commands/project-commands.ts";
import type { WorkspaceJobs } from "../commands/workspace-jobs.ts";
import type { Services } from "../rpc/handler.ts";
import { requireInUse } from "../workspaces/end-unused.ts";

type Needs = Pick<Services, "journal" | "workspaces" | "commands" | "jobs" | "invalidations"> & {
  workspaceJobs: WorkspaceJobs;
};

type Declared = { name: string; command: ProjectCommand };

const PREFIX = "dev.";
const NONE =
  'This project has no dev server. Add one in the app, with `reins commands --dev web="npm run dev"`, or as "dev" in reins.json.';

/** Runs a project's `dev` commands, each at most once in a workspace. Its record holds the last run of each. */
export class DevServerRunner {
  readonly #services: Needs;
  readonly #queues = new FolderQueues();
  /** Each of these resolves once its job has ended and the record says so. */
  readonly #endings = new Map<string, Promise<void>>();

  constructor(services: Needs) {
    this.#services = services;
  }

  list({ root, project }: Workspace): DevServers {
    const runs = this.#runs(root);
    const undeclared = (declared: Declared[]) =>
      this.#running(root)
        .filter(([name]) => !declared.some((each) => each.name === name))
        .map(([name, run]) => describe(name, undefined, run));
    try {
      const declared = this.#declared(project);
      const servers = declared.map(({ name, command }) => describe(name, command, runs.get(name)));
      return { project, servers: [...servers, ...undeclared(declared)] };
    } catch (error) {
      return { project, servers: undeclared([]), problem: messageOf(error) };
    }
  }

  /** Returns the commands that a start would run, and refuses unless a person has accepted each. */
  requireCommands(project: string, name: string | undefined): Declared[] {
    const declared = this.#declared(project);
    if (!declared.length) throw new Refusal("not-found", NONE);
    const chosen = declared.filter((each) => name === undefined || each.name === name);
    if (!chosen.length) throw unknownServer(name, declared);
    for (const { command } of chosen) if (!command.acceptedBy) throw notAccepted(command);
    return chosen;
  }

  start(workspace: Workspace, chat: LiveChat, by: Actor, choice: { name?: string; restart?: boolean }): Promise<void> {
    const { root, project } = workspace;
    return this.#queues.run(root, async () => {
      requireInUse(chat, root);
      const chosen = this.requireCommands(project, choice.name);
      if (choice.restart) await Promise.all(chosen.map(({ name }) => this.#stop(root, name)));
      const due = chosen.filter(({ name }) => !this.#running(root).some(([running]) => running === name));
      if (due.length + this.#running(root).length > PORTS_EACH)
        throw new Refusal("limit", `A workspace has ${PORTS_EACH} ports, so it runs no more dev servers than that.`);
      for (const { name, command } of due) {
        const port = await this.#portFor(workspace, name);
        const job = await this.#services.workspaceJobs.start(
          workspace,
          {
            kind: "dev",
            name,
            commands: [command.text],
            env: { PORT: String(port) },
            chat: chat.state.id,
            by,
            acceptedBy: command.acceptedBy ?? undefined,
            outsideSandbox: true,
          },
          (job) => this.#record(root, name, { job, port }),
        );
        this.#follow(root, name, { job, port });
      }
    });
  }

  async stop(workspace: Workspace, name: string): Promise<void> {
    const { servers } = this.list(workspace);
    if (!servers.some((each) => each.name === name)) throw unknownServer(name, servers);
    await this.#queues.run(workspace.root, () => this.#stop(workspace.root, name));
  }

  async stopAll(root: string): Promise<void> {
    await this.#queues.run(root, () => Promise.all(this.#running(root).map(([name]) => this.#stop(root, name))));
  }

  /** Ends the servers of each workspace whose chats are all archived, deleted or moved away. */
  async stopUnused(): Promise<void> {
    // A start that is under way has no record yet.
    await this.#queues.settled();
    const unused = (await this.running()).filter(({ chats }) => !chats.length);
    await Promise.all(unused.map(({ root }) => this.stopAll(root)));
  }

  async running(): Promise<RunningServers[]> {
    const busy = [...this.#services.journal.workspaces.all()].flatMap(([root, { servers = [] }]) => {
      const names = servers.flatMap(([name, { exit }]) => (exit ? [] : name));
      return names.length ? { root, names } : [];
    });
    return Promise.all(
      busy.map(async (each) => ({ ...each, chats: await this.#services.workspaces.usersOf(each.root) })),
    );
  }

  isServer(job: string): boolean {
    return this.#endings.has(job);
  }

  /** Returns the first process of each server that runs. */
  async processes(root: string): Promise<{ name: string; pid: number }[]> {
    const found = this.#running(root).map(async ([name, { job }]) => {
      const pid = await this.#services.jobs.pidOf(job.id);
      return pid ? [{ name, pid }] : [];
    });
    return (await Promise.all(found)).flat();
  }

  /** Follows the servers that the last host started. */
  async recover(): Promise<void> {
    for (const [root, { servers = [] }] of this.#services.journal.workspaces.all()) {
      for (const [name, run] of servers) if (!run.exit) this.#follow(root, name, run);
    }
    await this.stopUnused();
  }

  #follow(root: string, name: string, run: DevServerRun): void {
    const ending = this.#services.workspaceJobs
      .finish(run.job)
      .then((exit) => this.#record(this.#rootOf(run) ?? root, name, { ...run, exit }));
    this.#endings.set(run.job.id, ending);
    // If the record could not be written, the next stop or start tries again and reports why.
    void ending.catch(() => {}).then(() => this.#endings.delete(run.job.id));
  }

  /** A server's record moves along when its project's folder is renamed. */
  #rootOf(run: DevServerRun): string | undefined {
    const records = [...this.#services.journal.workspaces.all()];
    return records.find(([, { servers }]) => servers?.some(([, { job }]) => job.id === run.job.id))?.[0];
  }

  async #stop(root: string, name: string): Promise<void> {
    const run = this.#runs(root).get(name);
    if (!run || run.exit) return;
    if (!this.#endings.has(run.job.id)) this.#follow(root, name, run);
    await Promise.all([this.#endings.get(run.job.id), this.#services.jobs.stop(run.job.id)]);
  }

  /** Servers get the workspace's ports in the project's order, so that one can work out the port of another. */
  async #portFor({ root, project }: Workspace, name: string): Promise<number> {
    const first = await portOf(this.#services.journal.workspaces, root);
    const taken = this.#running(root).map(([, { port }]) => port);
    let index = this.#declared(project).findIndex((each) => each.name === name);
    while (index < 0 || taken.includes(first + (index % PORTS_EACH))) index++;
    return first + (index % PORTS_EACH);
  }

  #declared(project: string): Declared[] {
    return this.#services.commands
      .list(project)
      .filter(({ name }) => name.startsWith(PREFIX))
      .map((command) => ({ name: command.name.slice(PREFIX.length), command }));
  }

  #runs(root: string): Map<string, DevServerRun> {
    return new Map(this.#services.journal.workspaces.get(root).servers);
  }

  #running(root: string): [string, DevServerRun][] {
    return [...this.#runs(root)].filter(([, { exit }]) => !exit);
  }

  #record(root: string, name: string, run: DevServerRun): void {
    const { journal, invalidations } = this.#services;
    journal.workspaces.update(root, { servers: [...this.#runs(root).set(name, run)] });
    invalidations.publish("dev/list", "dev/running", "ports/list");
  }
}

function describe(name: string, command: ProjectCommand | undefined, run: DevServerRun | undefined): DevServer {
  const hasFailed = run?.exit?.exitCode || run?.exit?.problem;
  return {
    name,
    command: command?.text ?? null,
    accepted: !!command?.acceptedBy,
    state: run && !run.exit ? "running" : hasFailed ? "failed" : "stopped",
    port: run?.port ?? null,
    job: run?.job.id ?? null,
    exitCode: run?.exit?.exitCode ?? null,
  };
}

function unknownServer(name: string | undefined, known: { name: string }[]): Refusal {
  const names = known.map((each) => each.name).join(", ");
  return new Refusal("not-found", names ? `This project has no dev server "${name}". It has: ${names}.` : NONE);
}
