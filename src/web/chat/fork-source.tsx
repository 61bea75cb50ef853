import { GitFork } from "lucide-react";
import { useChats } from "../connection/context.ts";
import { chatPath, Link } from "../shell/route.tsx";

export function ForkSource({ chat, title }: { chat: string; title: string }) {
  const source = useChats()?.find(({ id }) => id === chat);
  return (
    <p className="flex h-8 shrink-0 items-center gap-1.5 border-b border-line bg-panel px-4 text-xs whitespace-nowrap text-muted pointer-coarse:h-9">
      <GitFork className="size-3 shrink-0" />
      Forked from
      {source ? (
        <Link href={chatPath(chat)} className="truncate py-2 font-medium text-accent hover:underline">
          {source.title}
        </Link>
      ) : (
        <>
          <span className="truncate font-medium">{title}</span> (deleted)
        </>
      )}
    </p>
  );
}
