import type { Chat } from "../../protocol/chat.ts";
import { useClient } from "../connection/context.ts";
import PreviewTab from "../preview/preview-tab.tsx";
import { ActionError } from "../ui/action-error.tsx";
import { useAction } from "../ui/use-action.ts";
import { useInView } from "../ui/use-in-view.ts";

/** The host runs only a few browsers, so an attempt has one only while it is in view. */
export default function AttemptPreview({ chat }: { chat: Chat }) {
  const client = useClient();
  const starting = useAction();
  const { ref, isInView } = useInView();
  const start = () => starting.run(() => client.call("dev/start", { chat: chat.id }));
  return (
    <div ref={ref} className="flex min-h-0 flex-1 flex-col">
      <ActionError action={starting} />
      {isInView && <PreviewTab chat={chat} target={undefined} onStartServer={start} />}
    </div>
  );
}
