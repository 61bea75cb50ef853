import { Plus, TextSelect, Trash2 } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import type { ShellExit } from "../../client/shell-link.ts";
import { quoteText } from "../../core/quote-text.ts";
import { useClient } from "../connection/context.ts";
import { useQuery } from "../connection/use-query.ts";
import { closePanel, type TabProps } from "../side-panel/open-panel.ts";
import { useIsWide } from "../side-panel/panel-frame.tsx";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { useAction } from "../ui/use-action.ts";
import { chatDraft, readDraft, writeDraft } from "../ui/use-draft.ts";
import { ShellView } from "./shell-view.tsx";

export default function ShellTab({ chat }: TabProps<"shell">) {
  const client = useClient();
  const isBesideChat = useIsWide();
  const { value: shells = [], error } = useQuery("shell/list", { chat: chat.id });
  const [picked, pick] = useState(() => sessionStorage.getItem(slot(chat.id)));
  const [exit, setExit] = useState<ShellExit>();
  const [isSelecting, setSelecting] = useState(false);
  const [isClosing, setClosing] = useState(false);
  const opening = useAction();
  const shown = shells.find(({ id }) => id === picked) ?? shells[0];

  function show(id: string) {
    sessionStorage.setItem(slot(chat.id), id);
    pick(id);
    setExit(undefined);
    setSelecting(false);
  }
  const open = () => opening.run(async () => show((await client.call("shell/open", { chat: chat.id })).id));
  const openFirst = useEffectEvent(() => opening.run(() => client.call("shell/open", { chat: chat.id, reuse: true })));
  useEffect(() => void openFirst(), []);

  function quote(text: string) {
    const draft = chatDraft(chat.id);
    writeDraft(draft, `${[readDraft(draft).trimEnd(), quoteText(text.trimEnd())].filter(Boolean).join("\n\n")}\n`);
    setSelecting(false);
    if (!isBesideChat) closePanel();
  }

  if (!shown) {
    return (
      <div className="grid flex-1 place-content-center justify-items-center gap-3 p-6 text-center text-sm text-muted">
        <ActionError action={opening} />
        <div className={opening.busy || !exit ? "appear-late space-y-3" : "space-y-3"}>
          <p role="status">{opening.busy ? "Opening a shell…" : (error ?? describe(exit))}</p>
          <Button disabled={opening.busy} onClick={open}>
            New shell
          </Button>
        </div>
      </div>
    );
  }
  return (
    <>
      <div className="flex shrink-0 items-center gap-1 border-b border-line px-2 py-1.5 pointer-coarse:py-1">
        <Tabs
          label="Shells"
          options={shells.map(({ id, number }) => [id, `Shell ${number}`])}
          value={shown.id}
          onPick={show}
        />
        <Button look="quiet" square aria-label="New shell" title="New shell" disabled={opening.busy} onClick={open}>
          <Plus className="size-4" />
        </Button>
        <div className="flex-1" />
        <Button
          look="quiet"
          aria-pressed={isSelecting}
          className="aria-pressed:bg-wash aria-pressed:text-ink"
          onClick={() => setSelecting(!isSelecting)}
        >
          <TextSelect className="size-4" />
          Select
        </Button>
        <Button look="quiet" square aria-label="End this shell" title="End this shell" onClick={() => setClosing(true)}>
          <Trash2 className="size-4" />
        </Button>
      </div>
      <div className="px-3 pt-2 empty:hidden">
        <ActionError action={opening} />
      </div>
      <ShellView key={shown.id} shell={shown.id} isSelecting={isSelecting} onQuote={quote} onExit={setExit} />
      {isClosing && (
        <ConfirmDialog
          low
          danger
          label={`End shell ${shown.number}?`}
          confirm="End shell"
          onConfirm={() => client.call("shell/close", { shell: shown.id })}
          onClose={() => setClosing(false)}
        >
          <p className="text-sm text-muted">Whatever runs in it ends too, on every device.</p>
        </ConfirmDialog>
      )}
    </>
  );
}

/** A reload comes back to the shell that this browser tab showed. */
function slot(chat: string): string {
  return `reins.shell.${chat}`;
}

function describe(exit: ShellExit | undefined): string {
  if (exit?.problem) return `The shell ended: ${exit.problem}`;
  return exit?.exitCode ? `The shell exited with code ${exit.exitCode}.` : "No shell is open in this workspace.";
}
