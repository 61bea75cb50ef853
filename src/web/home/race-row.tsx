import { Columns2 } from "lucide-react";
import type { Chat } from "../../protocol/chat.ts";
import { Link, racePath } from "../shell/route.tsx";

/** Heads a group of attempts, and leads to their comparison. `first` is the first of them. */
export function RaceRow({ first, className }: { first: Chat; className: string }) {
  return (
    <Link href={racePath(first.id)} title={first.title} className={className}>
      <Columns2 className="size-4 shrink-0 text-muted" />
      <span className="flex-1 truncate">{first.title}</span>
      <span className="text-xs font-medium text-accent">Compare</span>
    </Link>
  );
}
