import { ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import { useAllChats, useConnection, useHosts } from "../connection/context.ts";
import { countRequests } from "../home/groups.ts";
import { HeaderNotice } from "./header-notice.tsx";
import { Link, useRoute } from "./route.tsx";

/** `status` may take a line of its own, by the width of the header as a container. */
type Props = { children?: ReactNode; status?: ReactNode; actions?: ReactNode };

export function ScreenHeader({ children, status, actions }: Props) {
  const demo = useConnection().host?.demo;
  const chats = useAllChats();
  const several = useHosts().length > 1;
  const route = useRoute();
  const isHome = route.screen === "home" && (chats.length > 0 || several);
  // A phone has no list in view, so the way back to it tells what waits there.
  const elsewhere = countRequests(chats.filter(({ id }) => route.screen !== "chat" || id !== route.id));
  return (
    <header
      className={`@container flex shrink-0 flex-wrap items-center gap-x-2 px-4 ${children ? "border-b border-line" : ""}`}
    >
      {isHome && (
        <p className="flex shrink-0 items-center gap-2 px-1 font-semibold tracking-tight md:hidden">
          <img src="/icon.svg" alt="" className="size-5" />
          Reins
        </p>
      )}
      {!isHome && (chats.length > 0 || several || children) && (
        <Link
          href="/"
          aria-label={elsewhere ? `All chats, open requests: ${elsewhere}` : "All chats"}
          className="relative -mr-1 -ml-3 grid size-11 shrink-0 place-items-center md:hidden"
        >
          <ChevronLeft className="size-5" />
          {elsewhere > 0 && (
            <span className="absolute top-1 right-0.5 min-w-4 rounded-full bg-accent-fill px-1 text-center text-[10px] leading-4 font-medium text-white">
              {elsewhere}
            </span>
          )}
        </Link>
      )}
      <div className="flex h-[47px] min-w-0 flex-1 items-center">
        <div className="flex min-w-0 flex-1 flex-col md:flex-row md:items-baseline md:gap-2.5">{children}</div>
      </div>
      <HeaderNotice />
      {demo && (
        <span
          title="The model's words are a script. The agent, its tools and your approvals are real."
          className="shrink-0 rounded-full border border-line px-2.5 py-0.5 text-xs font-medium text-muted max-lg:peer-[div]:hidden"
        >
          Scripted demo
        </span>
      )}
      {status}
      {actions}
    </header>
  );
}
