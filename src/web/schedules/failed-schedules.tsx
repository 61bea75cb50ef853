import { useEffect } from "react";
import { describeMoment } from "../../protocol/schedule.ts";
import { useHostLink } from "../connection/context.ts";
import { chooseHost } from "../connection/hosts.ts";
import { useQuery } from "../connection/use-query.ts";
import { navigate, SCHEDULES_PATH } from "../shell/route.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";

/** Shows one host's schedules whose last run could not start. Such a run has no chat that could say so. */
export default function FailedSchedules({ onCount }: { onCount?(change: number): void }) {
  const { key } = useHostLink();
  const failed = useQuery("schedule/list", {}).value?.filter(({ runs }) => runs[0]?.outcome === "failed") ?? [];
  const { length } = failed;
  useEffect(() => {
    onCount?.(length);
    return () => onCount?.(-length);
  }, [onCount, length]);

  function open() {
    chooseHost(key);
    navigate(SCHEDULES_PATH);
  }

  return failed.map(({ id, title, prompt, runs: [run] }) => (
    <div key={id} className="pt-3">
      <Callout tone="danger" actions={<Button onClick={open}>Open schedules</Button>}>
        <p className="truncate font-medium">{title ?? prompt}</p>
        <p>
          It could not start {run && describeMoment(run.at)}. {run?.reason}
        </p>
      </Callout>
    </div>
  ));
}
