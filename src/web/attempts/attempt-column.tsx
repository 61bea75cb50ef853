import type { Chat } from "../../protocol/chat.ts";
import { FileList } from "../changes/file-list.tsx";
import { useLiveWorkspace } from "../changes/use-live-workspace.ts";
import { useClient } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { useQuery } from "../connection/use-query.ts";
import { chatPath, Link } from "../shell/route.tsx";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { useAction } from "../ui/use-action.ts";
import { useAgentName } from "./agent-choice.tsx";
import { FACT_NAMES, useFacts } from "./facts.tsx";

const AttemptPreview = onDemand(() => import("./attempt-preview.tsx"));

export type AttemptView = "changes" | "preview";

export function AttemptColumn({ chat, view, onKeep }: { chat: Chat; view: AttemptView; onKeep?(): void }) {
  const client = useClient();
  const action = useAction();
  const mayDrive = useMay("drive");
  const name = useAgentName(chat);
  const facts = useFacts(chat);
  useLiveWorkspace(chat.id);
  const commands = useQuery("commands/get", useMay("answer") ? { path: chat.cwd } : undefined).value;
  const check = useQuery("branch/state", { chat: chat.id }).value?.check;
  const needsCheck = commands?.commands.some(({ name }) => name === "check") && (!check || check.state === "stale");
  return (
    <section
      aria-label={`Attempt ${chat.attempt?.number}`}
      className="relative flex min-w-0 shrink-0 grow basis-full snap-start flex-col md:basis-88"
    >
      <div className="space-y-2 border-b border-line px-4 py-3 max-md:py-2">
        <div className="flex min-h-8 items-center gap-2">
          <h2 className="min-w-0 flex-1 truncate text-sm font-semibold">
            <Link href={chatPath(chat.id)} title="Open its chat" className="py-3 text-accent hover:underline">
              {chat.attempt?.number}. {name}
            </Link>
          </h2>
          {needsCheck && chat.status !== "running" && (
            <Button
              look="quiet"
              disabled={action.busy}
              onClick={() => action.run(() => client.call("check/run", { chat: chat.id }))}
            >
              Run check
            </Button>
          )}
          {mayDrive && chat.status === "running" && (
            <Button
              look="quiet"
              onClick={() => action.run(() => client.call("chat/interrupt", { chat: chat.id, pauseQueue: true }))}
            >
              Stop
            </Button>
          )}
          {onKeep && <Button onClick={onKeep}>Keep…</Button>}
        </div>
        <dl className="grid grid-cols-4 gap-2 text-sm tabular-nums max-md:hidden">
          {facts.map((fact, index) => (
            <div key={FACT_NAMES[index]}>
              <dt className="text-xs text-muted">{FACT_NAMES[index]}</dt>
              <dd className="flex h-5 items-center">{fact}</dd>
            </div>
          ))}
        </dl>
        <p className="line-clamp-2 text-sm text-muted wrap-anywhere md:h-[2lh]">
          <Status chat={chat} />
        </p>
        <ActionError action={action} />
      </div>
      {view === "preview" ? <AttemptPreview chat={chat} /> : <Changes chat={chat} />}
    </section>
  );
}

function Status({ chat }: { chat: Chat }) {
  if (chat.status === "failed") return <span className="text-danger">{chat.failure?.message}</span>;
  if (chat.status === "idle") return chat.summary;
  if (chat.status === "waiting") {
    return (
      <Link href={chatPath(chat.id)} className="text-warn underline">
        Needs you: {chat.requests[0]?.title}
      </Link>
    );
  }
  return (
    <span className="flex items-center gap-2">
      <Spinner /> <span className="truncate">{chat.step ?? "Working"}</span>
    </span>
  );
}

function Changes({ chat }: { chat: Chat }) {
  const source = { chat: chat.id, view: "branch" } as const;
  const { value, error } = useQuery("review/list", source);
  return (
    <FileList
      chat={chat}
      picker={null}
      source={source}
      changes={value}
      prefix={value?.prefix}
      isLoading={!value && !error}
    >
      {error && <Callout tone="info">{error}</Callout>}
    </FileList>
  );
}
