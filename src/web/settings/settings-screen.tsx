import { useConnection, useHostLink, useHosts, useStore } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { RoleNote } from "../connection/role-gate.tsx";
import { useQuery } from "../connection/use-query.ts";
import { overlay } from "../shell/commands.ts";
import { HostSwitch } from "../shell/host-switch.tsx";
import { Page } from "../shell/page.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { hasTouchKeyboard } from "../ui/text-field.tsx";
import { Devices } from "./devices.tsx";
import { AgentDefaults, IdleTime, WorkingLimit } from "./host-settings.tsx";
import { Hosts } from "./hosts.tsx";
import { Notifications } from "./notifications.tsx";
import { OtherAgents } from "./other-agents.tsx";
import { Group, Row, SelectRow } from "./rows.tsx";
import { setTheme, THEMES, theme } from "./theme.ts";

export default function SettingsScreen() {
  const { host, status } = useConnection();
  const { value: agents, error } = useQuery("agent/list", {});
  const hosts = useHosts();
  const current = useHostLink();
  const name = hosts.find(({ link }) => link === current)?.name;
  const isOwner = useMay("person");
  const loading = status === "online" && !agents && !error;
  return (
    <Page title="Settings" spacing="space-y-7">
      <Group title="This device">
        <SelectRow name="Theme" value={useStore(theme)} options={THEMES} onPick={setTheme} />
        <Notifications />
        {!hasTouchKeyboard() && (
          <Row name="Keyboard shortcuts">
            <Button onClick={() => overlay.set("shortcuts")}>Show all</Button>
          </Row>
        )}
      </Group>
      <Hosts />
      {hosts.length > 1 && (
        <div className="space-y-3 border-t border-line pt-7">
          <h2 className="px-1 font-semibold">Settings of {name}</h2>
          <HostSwitch />
        </div>
      )}
      {!isOwner && <RoleNote action="change the host's settings or pair others" />}
      {isOwner && <Devices />}
      {error && <Callout tone="danger">{error}</Callout>}
      {agents
        ?.filter((agent) => !agent.missing)
        .map((agent) => (
          <AgentDefaults key={agent.id} agent={agent} />
        ))}
      <OtherAgents agents={agents?.filter((agent) => agent.missing) ?? []} />
      {!loading && (
        <Group title={host?.demo ? "The demo's host" : `Host: ${name}`}>
          <IdleTime />
          <WorkingLimit />
          <Row name="Version">
            <span className="text-muted tabular-nums">{host?.version}</span>
          </Row>
        </Group>
      )}
    </Page>
  );
}
