import { Plus } from "lucide-react";
import { useState } from "react";
import { useMay } from "../connection/role.ts";
import { RoleNote } from "../connection/role-gate.tsx";
import { useQuery } from "../connection/use-query.ts";
import { HostSwitch } from "../shell/host-switch.tsx";
import { Page } from "../shell/page.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { ScheduleCard } from "./schedule-card.tsx";
import { ScheduleForm } from "./schedule-form.tsx";

export default function SchedulesScreen() {
  const { value: schedules, error } = useQuery("schedule/list", {});
  const mayChange = useMay("person");
  const [isAdding, setAdding] = useState(false);
  return (
    <Page title="Schedules" spacing="space-y-4">
      <div className="flex min-h-8 items-center justify-between gap-3">
        <p className="text-sm text-muted">A schedule starts a new chat at regular times.</p>
        {mayChange && !isAdding && (
          <Button onClick={() => setAdding(true)}>
            <Plus className="size-3.5" />
            New schedule
          </Button>
        )}
      </div>
      <HostSwitch />
      {!mayChange && <RoleNote action="change schedules" />}
      {isAdding && <ScheduleForm onClose={() => setAdding(false)} />}
      {error && <Callout tone="danger">{error}</Callout>}
      {!schedules && !error && <Spinner />}
      {schedules?.length === 0 && !isAdding && (
        <p className="well px-4 py-10 text-center text-sm text-muted">
          There are none yet. Have the dependencies updated every Monday, or new issues sorted each morning.
        </p>
      )}
      {schedules?.map((schedule) => (
        <ScheduleCard key={schedule.id} schedule={schedule} />
      ))}
    </Page>
  );
}
