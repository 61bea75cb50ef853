import { isIPv6 } from "node:net";
import type { ListeningPort } from "../../protocol/dev-servers.ts";
import type { Workspace } from "../../protocol/workspace.ts";
import { type Listener, listeners } from "../../system/listening.ts";
import { markersOf } from "../../system/process-table.ts";
import { contains } from "../../workspace/containment.ts";
import type { Services } from "../rpc/handler.ts";

type Needs = Pick<Services, "workspaces" | "chats" | "devServers">;

const LOCALHOST = ["127.0.0.1", "0.0.0.0", "::1", "::"];

/** A process is the workspace's if it works in its folder, or if one of its dev servers or agents started it. */
export async function listeningPorts(services: Needs, workspace: Workspace): Promise<ListeningPort[]> {
  const { workspaces, chats, devServers } = services;
  const [all, servers, states] = await Promise.all([
    listeners(),
    devServers.processes(workspace.root),
    workspaces.chatsIn(workspace),
  ]);
  const ids = new Set(states.map(({ id }) => id));
  const agents = chats.list().flatMap(({ id, agentPid }) => (agentPid && ids.has(id) ? agentPid : []));
  const markers = await markersOf([...agents, ...[...servers, ...all].map(({ pid }) => pid)]);
  const isSameRun = (one: number, other: number) => markers.has(one) && markers.get(one) === markers.get(other);
  const worksHere = async ({ cwd }: Listener) =>
    !!cwd &&
    contains(workspace.root, cwd) &&
    // A worktree or another repository may lie inside the folder.
    (!workspace.inRepository || (await workspaces.of({ cwd })).root === workspace.root);

  const found: ListeningPort[] = [];
  // A server's workers share its socket, and the oldest process stands for them.
  for (const listener of all.toSorted((a, b) => a.port - b.port || a.pid - b.pid)) {
    const { port, pid, address, program } = listener;
    // The host's own port, and one on which an agent's program is driven, are no part of the project.
    if (pid === process.pid || agents.includes(pid)) continue;
    const server = servers.find((each) => isSameRun(each.pid, pid));
    if (!server && !agents.some((agent) => isSameRun(agent, pid)) && !(await worksHere(listener))) continue;
    // One program on two addresses is listed once, and two programs on one port are listed apart.
    const isListed = found.some((each) => each.port === port && (each.pid === pid || each.address === address));
    if (!isListed)
      found.push({
        port,
        name: server?.name ?? program,
        pid,
        address,
        url: urlOf(listener, all),
        isDevServer: !!server,
      });
  }
  return found;
}

/** Apps expect `localhost`, but that may lead to another program that has the same port on the other loopback address. */
function urlOf({ address, port, pid }: Listener, all: Listener[]): string {
  const isContested = all.some((other) => other.port === port && other.pid !== pid && other.address !== address);
  if (LOCALHOST.includes(address) && !isContested) return `http://localhost:${port}/`;
  const host = { "0.0.0.0": "127.0.0.1", "::": "::1" }[address] ?? address;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}/`;
}
