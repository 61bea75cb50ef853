import { useEffect } from "react";
import { useHostLink } from "../connection/context.ts";
import { useQuery } from "../connection/use-query.ts";

export type AgentNames = Record<string, string>;

/** Does what Home needs of the host in context: learns its agents' names, and has it look again at its workspaces. */
export function FollowHost({ onAgents }: { onAgents(names: AgentNames): void }) {
  const { client } = useHostLink();
  const agents = useQuery("agent/list", {}).value;
  useEffect(() => onAgents(Object.fromEntries(agents?.map(({ id, name }) => [id, name]) ?? [])), [agents, onAgents]);
  // Nothing watches the files for a list, and a person may have changed them while away from it.
  useEffect(() => {
    const recheck = () => void client.call("workspace/overviews", { recheck: true }).catch(() => {});
    recheck();
    addEventListener("focus", recheck);
    return () => removeEventListener("focus", recheck);
  }, [client]);
  return null;
}
