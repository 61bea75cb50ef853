import { isWorking } from "../../core/view.ts";
import type { Chat } from "../../protocol/chat.ts";
import { HostContext } from "../connection/context.ts";
import { ownerOf } from "../connection/hosts.ts";
import { useCustomQuery } from "../connection/use-query.ts";
import { useInView } from "../ui/use-in-view.ts";
import { CheckMark } from "./check-mark.tsx";

/** Shows the check's result in a list of chats. Git must tell whether it still holds, so only a row in view asks. */
export function RowCheck({ chat }: { chat: Chat }) {
  const { ref, isInView } = useInView();
  const link = ownerOf(chat.id)?.link;
  // Nothing watches the files for a list, and a working agent may outdate the result at any moment.
  const asks = isInView && !chat.archived && !isWorking(chat);
  return (
    <span ref={ref} className="flex shrink-0 empty:-ml-2">
      {asks && link && (
        <HostContext value={link}>
          <Result chat={chat} />
        </HostContext>
      )}
    </span>
  );
}

function Result({ chat }: { chat: Chat }) {
  // The chats of one folder share one answer.
  const { value } = useCustomQuery("check/state", { cwd: chat.cwd }, (client) =>
    client.call("check/state", { chat: chat.id }),
  );
  return <CheckMark check={value} />;
}
