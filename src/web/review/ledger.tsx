import { FileDown } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { ledgerCsv, readLedger } from "../../client/ledger.ts";
import type { Chat } from "../../protocol/chat.ts";
import type { LedgerEntry } from "../../protocol/ledger.ts";
import { download } from "../chat/download.ts";
import { useClient, useHomeFolder } from "../connection/context.ts";
import { useQuery } from "../connection/use-query.ts";
import { RemovableList } from "../panels/removable-list.tsx";
import { withTilde } from "../text/paths.ts";
import { Scrollable } from "../text/scrollable.tsx";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { useAction } from "../ui/use-action.ts";
import { LedgerRow } from "./ledger-row.tsx";
import { Sheet } from "./sheet.tsx";

const REFRESH_MS = 500;

const FILTERS = {
  All: () => true,
  Answered: ({ basis }) => basis === "person",
  Unasked: ({ basis }) => basis === "agent" || basis === "reins",
  "Modes and rules": ({ kind }) => kind !== "call",
} satisfies Record<string, (entry: LedgerEntry) => boolean>;

type Filter = keyof typeof FILTERS;

export default function Ledger({ chat, seq, onClose }: { chat: Chat; seq: number; onClose(): void }) {
  const client = useClient();
  const action = useAction();
  const home = useHomeFolder();
  const project = useQuery("project/rules", { path: chat.project?.path ?? chat.cwd }).value;
  const [filter, setFilter] = useState<Filter>("All");
  const save = () =>
    action.run(async () => download(chat, "ledger.csv", `\uFEFF${ledgerCsv(await readLedger(client, chat.id))}`));
  return (
    <Sheet
      label="Ledger"
      tools={
        <Button look="quiet" disabled={action.busy} onClick={save}>
          <FileDown className="size-3.5" />
          Export as CSV
        </Button>
      }
      onClose={onClose}
    >
      <Scrollable className="min-h-0 flex-1 overflow-y-auto overscroll-contain">
        <div className="column space-y-4 py-4 text-sm">
          <ActionError action={action} />
          <RemovableList
            title="Allowed for this chat"
            items={chat.rules}
            verb="Revoke"
            onRemove={(rule) => client.call("rule/revoke", { chat: chat.id, rule })}
          />
          {project && (
            <RemovableList
              title={`Always allowed in ${withTilde(home, project.path)}`}
              items={project.rules.flatMap(({ rule, agent }) => (agent === chat.agent ? rule : []))}
              verb="Revoke"
              onRemove={(rule) => client.call("project/revokeRule", { path: project.path, rule })}
            />
          )}
          <Tabs
            label="Show"
            options={(Object.keys(FILTERS) as Filter[]).map((name): [Filter, string] => [name, name])}
            value={filter}
            onPick={setFilter}
          />
          <ol aria-label="Entries, newest first" className="divide-y divide-line">
            <Entries chat={chat.id} seq={seq} filter={filter} />
          </ol>
        </div>
      </Scrollable>
    </Sheet>
  );
}

type PageProps = { chat: string; filter: Filter; seq?: number; before?: number };

/** One page, and on demand those before it. The newest follows the chat until someone reads further back. */
function Entries({ chat, filter, seq, before }: PageProps) {
  const { value, error, refresh } = useQuery("chat/ledger", { chat, before });
  const [older, setOlder] = useState<number>();
  const asked = useRef(seq);
  const isStale = older === undefined && asked.current !== seq;
  const latest = useRef(seq);
  latest.current = seq;
  useEffect(() => {
    if (!isStale) return;
    const timer = setInterval(() => {
      asked.current = latest.current;
      refresh();
    }, REFRESH_MS);
    return () => clearInterval(timer);
  }, [isStale]);

  if (!value) return error && <li className="text-danger">{error}</li>;
  const shown = value.entries.filter(FILTERS[filter]).reverse();
  return (
    <>
      {shown.map((entry) => (
        <LedgerRow key={entry.id} entry={entry} />
      ))}
      {older !== undefined ? (
        <Entries chat={chat} filter={filter} before={older} />
      ) : value.older !== null ? (
        <li className="py-3 text-center">
          <Button onClick={() => setOlder(value.older ?? undefined)}>Show older</Button>
        </li>
      ) : (
        !shown.length && (
          <li className="py-6 text-center text-muted">{before ? "Nothing more." : "Nothing of this kind so far."}</li>
        )
      )}
    </>
  );
}
