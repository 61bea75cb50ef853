import { Folder, RefreshCw } from "lucide-react";
import { useState } from "react";
import type { OutsideSession } from "../../protocol/chat.ts";
import { useClient, useHomeFolder } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { RoleNote } from "../connection/role-gate.tsx";
import { useChatMaker } from "../connection/use-chat-maker.ts";
import { useQuery } from "../connection/use-query.ts";
import { HostSwitch } from "../shell/host-switch.tsx";
import { Page } from "../shell/page.tsx";
import { age } from "../text/age.ts";
import { withTilde } from "../text/paths.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Progress } from "../ui/progress.tsx";
import { Spinner } from "../ui/spinner.tsx";

const FIRST_SHOWN = 5;

export default function SessionsScreen() {
  const { value: sessions, error, refresh } = useQuery("session/list", {});
  const mayDrive = useMay("drive");
  return (
    <Page
      title="Terminal sessions"
      spacing="space-y-6"
      actions={
        <Button look="quiet" square aria-label="Refresh" onClick={refresh} className="-mr-2">
          <RefreshCw className="size-3.5" />
        </Button>
      }
    >
      <p className="text-sm text-muted">
        Sessions that were started outside Reins. Continue one here, or fork it and leave the original as it is.
      </p>
      <HostSwitch />
      {!mayDrive && <RoleNote action="continue or fork one" />}
      {error && <Callout tone="danger">{error}</Callout>}
      {!sessions && !error && <Spinner />}
      {sessions?.length === 0 && (
        <p className="well px-4 py-10 text-center text-sm text-muted">There are none on this machine yet.</p>
      )}
      {[...byFolder(sessions ?? [])].map(([cwd, group]) => (
        <FolderSessions key={cwd} cwd={cwd} sessions={group} />
      ))}
    </Page>
  );
}

function byFolder(sessions: OutsideSession[]): Map<string, OutsideSession[]> {
  const folders = new Map<string, OutsideSession[]>(sessions.map(({ cwd }) => [cwd, []]));
  for (const session of sessions) folders.get(session.cwd)?.push(session);
  return folders;
}

function FolderSessions({ cwd, sessions }: { cwd: string; sessions: OutsideSession[] }) {
  const folder = withTilde(useHomeFolder(), cwd);
  const [all, setAll] = useState(false);
  const shown = all ? sessions : sessions.slice(0, FIRST_SHOWN);
  return (
    <section aria-label={folder} className="space-y-2">
      <h2 className="flex gap-2 text-xs font-medium text-muted wrap-anywhere">
        <Folder className="mt-px size-3.5 shrink-0" />
        {folder}
      </h2>
      <ul className="divide-y divide-line rounded-xl border border-line">
        {shown.map((session) => (
          <SessionRow key={session.id} session={session} />
        ))}
      </ul>
      {shown.length < sessions.length && (
        <Button look="quiet" onClick={() => setAll(true)}>
          Show {sessions.length - shown.length} more
        </Button>
      )}
    </section>
  );
}

function SessionRow({ session }: { session: OutsideSession }) {
  const { id, agent, title, updatedAt, live, forkOnly, chat } = session;
  const canContinue = !live && !forkOnly;
  const client = useClient();
  const { action, fraction, make } = useChatMaker();
  const mayDrive = useMay("drive");
  const bringIn = (fork: boolean) =>
    make(fork ? "fork" : "continue", (key) => client.call("session/import", { key, session: id, fork }));
  return (
    <li className="space-y-2 px-4 py-3">
      <div className="flex flex-wrap items-center justify-end gap-2">
        <div className="min-w-0 flex-1 basis-32">
          <p className="line-clamp-2 text-sm font-medium wrap-anywhere">{title}</p>
          <p className="text-xs text-muted">
            <span className="capitalize">{agent}</span> · {age(Date.now() - updatedAt)}
            {live ? <span className="text-ok"> · Open in a terminal</span> : chat && " · Continued in Reins"}
          </p>
        </div>
        {action.busy ? (
          <Progress label="Importing" fraction={fraction} />
        ) : (
          mayDrive && (
            <>
              <Button look={canContinue ? "quiet" : "plain"} onClick={() => bringIn(true)}>
                Fork
              </Button>
              {canContinue && <Button onClick={() => bringIn(false)}>{chat ? "Open" : "Continue"}</Button>}
            </>
          )
        )}
      </div>
      <ActionError action={action} />
    </li>
  );
}
