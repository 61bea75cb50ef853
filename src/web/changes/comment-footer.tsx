import { useHostLink } from "../connection/context.ts";
import { diffMessage } from "../review/diff-message.ts";
import type { Comments } from "../review/use-comments.ts";
import { closePanel } from "../side-panel/open-panel.ts";
import { PanelFooter, useIsWide } from "../side-panel/panel-frame.tsx";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { useAction } from "../ui/use-action.ts";

export function CommentFooter({ chat, comments }: { chat: string; comments: Comments }) {
  const { client, outbox } = useHostLink();
  const isBesideChat = useIsWide();
  const sending = useAction();
  const count = comments.list.length;
  const send = () =>
    sending.run(async () => {
      outbox.send({ chat, prompt: await diffMessage(client, chat, comments.list) });
      comments.clear();
      // Its findings are with the author now, and a reviewer that stayed would keep the worktree in use.
      for (const id of new Set(comments.list.flatMap(({ from }) => from?.chat ?? [])))
        client.call("chat/archive", { chat: id, archived: true }).catch(() => {});
      if (!isBesideChat) closePanel();
    });
  return (
    <PanelFooter status={<ActionError action={sending} />}>
      <Button look="quiet" onClick={comments.clear}>
        Discard
      </Button>
      <Button look="primary" disabled={sending.busy} onClick={send}>
        Send {count} {count === 1 ? "comment" : "comments"}
      </Button>
    </PanelFooter>
  );
}
