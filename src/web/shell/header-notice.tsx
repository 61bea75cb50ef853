import { RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { useConnection, useHostLink, useHosts, useStore } from "../connection/context.ts";
import { outdated } from "../install/updates.ts";
import { useRoute } from "./route.tsx";

/** Says that the screen's host is offline, or that it or the app is out of date. On Home, it speaks for all hosts. */
export function HeaderNotice() {
  const hosts = useHosts();
  const current = useHostLink();
  const isHome = useRoute().screen === "home";
  const restartDue = useConnection().host?.restartDue;
  const updated = useStore(outdated);
  const offline = hosts.filter(({ link, status }) => status === "offline" && (isHome || link === current));
  function wake() {
    for (const { link } of offline) link.client.wake();
  }

  if (offline.length) {
    const who = offline.length > 1 ? `${offline.length} hosts are` : `${offline[0]?.name} is`;
    return (
      <Notice look="bg-warn/10 text-warn" action="Try now" onAction={wake}>
        <p role="alert" className="flex min-w-0 gap-1 whitespace-nowrap">
          {hosts.length > 1 ? (
            <span className="flex min-w-0 gap-1 font-semibold">
              <span className={`max-w-48 truncate ${isHome ? "" : "max-md:sr-only"}`}>{who} </span>
              <span className={isHome ? "" : "max-md:capitalize"}>offline</span>
            </span>
          ) : (
            <span className="font-semibold">Offline</span>
          )}
          <span className="max-xl:sr-only"> · This may be out of date</span>
        </p>
      </Notice>
    );
  }
  if (restartDue && !updated) {
    return (
      <p role="status" className="peer min-w-0 truncate rounded-full bg-accent/10 px-3 py-1.5 text-xs text-accent">
        <span className="font-semibold">Restart due</span>
        <span className="max-lg:sr-only">
          {" "}
          · Run <code>reins restart</code> to finish updating
        </span>
      </p>
    );
  }
  return (
    updated && (
      <Notice look="bg-accent/10 text-accent" action="Reload" onAction={() => location.reload()}>
        <p role="status" className="font-semibold whitespace-nowrap">
          New version
        </p>
      </Notice>
    )
  );
}

type Props = { look: string; action: string; onAction(): void; children: ReactNode };

/** Takes its room from the title, so that nothing moves or is covered when it comes and goes. */
function Notice({ look, action, onAction, children }: Props) {
  return (
    <div className={`peer flex h-7 min-w-0 items-center rounded-full pl-3 text-xs ${look}`}>
      {children}
      <button
        type="button"
        onClick={onAction}
        className="flex h-8 shrink-0 items-center gap-1.5 rounded-full px-3 font-medium hover:underline pointer-coarse:h-11"
      >
        <RotateCw className="size-3.5" />
        <span className="max-lg:sr-only">{action}</span>
      </button>
    </div>
  );
}
