import type { Services } from "../rpc/handler.ts";

/** Ends the dev servers and shells of each workspace that has no chat left but archived ones. */
export async function endUnusedJobs({ devServers, shells, workspaces }: Services): Promise<void> {
  await Promise.all([devServers.stopUnused(), shells.loaded?.endUnused(workspaces)]);
}
