import type { AgentInfo } from "../../protocol/host.ts";
import { Hint } from "../ui/hint.tsx";
import { Group, Row } from "./rows.tsx";

/** This is the only place where agents that are not installed show. */
export function OtherAgents({ agents }: { agents: AgentInfo[] }) {
  if (!agents.length) return null;
  return (
    <Group title="Agents that are not installed">
      {agents.map(({ id, name, missing }) => (
        <Row key={id} name={name} line={<Hint text={missing?.fix} />} />
      ))}
    </Group>
  );
}
