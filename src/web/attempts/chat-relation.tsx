import { Columns2, ScanEye } from "lucide-react";
import type { Chat } from "../../protocol/chat.ts";
import { attemptsOf } from "../../protocol/race.ts";
import { useChats } from "../connection/context.ts";
import { chatPath, Link, racePath } from "../shell/route.tsx";

const BAR =
  "flex h-8 shrink-0 items-center gap-1.5 border-b border-line bg-panel px-4 text-xs whitespace-nowrap text-muted pointer-coarse:h-9";
const LINK = "truncate py-2 font-medium text-accent hover:underline";

/** Leads from an attempt to its rivals, and from a reviewer to the author. */
export default function ChatRelation({ chat }: { chat: Chat }) {
  const chats = useChats() ?? [];
  const author = chats.find(({ id }) => id === chat.reviews);
  if (chat.reviews) {
    return (
      <p className={BAR}>
        <ScanEye className="size-3 shrink-0" />
        {author ? "Only reads. Its findings are in the Review of" : "Only reads"}
        {author && (
          <Link href={chatPath(author.id)} className={LINK}>
            {author.title}
          </Link>
        )}
      </p>
    );
  }
  const attempts = attemptsOf(chats, chat.race);
  if (!attempts.some(({ id, archived }) => id !== chat.id && !archived)) return null;
  return (
    <p className={BAR}>
      <Columns2 className="size-3 shrink-0" />
      Attempt {chat.attempt?.number} of {attempts.at(-1)?.attempt?.number}
      <Link href={racePath(chat.id)} className={LINK}>
        Compare
      </Link>
    </p>
  );
}
