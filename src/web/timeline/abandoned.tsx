import { type ComponentType, useEffect, useRef, useState } from "react";
import type { Page } from "../../protocol/chat.ts";
import { useClient } from "../connection/context.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { useAction } from "../ui/use-action.ts";
import { type RowProps, toRows } from "./rows.ts";
import { TurnActions } from "./turn-actions.tsx";

type Props = { chatId: string; cwd: string; notice: string; ItemRow: ComponentType<RowProps>; onGrow(): void };

/** Shows the turns that a rewind left behind, which can only be read. */
export function Abandoned({ chatId, cwd, notice, ItemRow, onGrow }: Props) {
  const client = useClient();
  const box = useRef<HTMLElement>(null);
  const reading = useAction();
  const [{ items, hasOlder }, setPage] = useState<Page>({ items: [], hasOlder: true });
  const [toggled, setToggled] = useState<ReadonlyMap<string, boolean>>(new Map());

  const readOlder = () =>
    reading.run(async () => {
      const page = await client.call("chat/abandoned", { chat: chatId, item: notice, before: items[0]?.position });
      if (!box.current) return;
      onGrow();
      setPage({ ...page, items: [...page.items, ...items] });
    });
  useEffect(() => void readOlder(), []);

  return (
    <section
      ref={box}
      aria-label="Abandoned turns"
      className="rounded-xl border border-dashed border-edge py-2 text-base"
    >
      <div className="column space-y-2 empty:hidden">
        {reading.busy ? <Spinner /> : hasOlder && <Button onClick={readOlder}>Show earlier</Button>}
        <ActionError action={reading} />
      </div>
      <TurnActions value={undefined}>
        {toRows(items, { cwd, failure: null, requests: [], status: "idle", resumesAt: null }, toggled).map((row) => (
          <ItemRow
            key={row.id}
            {...row}
            chatId={chatId}
            cwd={cwd}
            onToggle={(id, open) => {
              onGrow();
              setToggled(new Map(toggled).set(id, open));
            }}
          />
        ))}
      </TurnActions>
    </section>
  );
}
