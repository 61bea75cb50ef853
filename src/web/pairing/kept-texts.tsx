import { X } from "lucide-react";
import { useStore } from "../connection/context.ts";
import { discardKept, keptTexts } from "../connection/kept-text.ts";
import { Scrollable } from "../text/scrollable.tsx";
import { Button } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy-button.tsx";

const CAUSES = { revoked: "the device was revoked", deleted: "its chat was deleted" };

/** Shows what was typed and can no longer be sent, until the person discards it. */
export function KeptTexts() {
  const texts = useStore(keptTexts);
  if (!texts.length) return null;
  const causes = [...new Set(texts.map(({ cause }) => CAUSES[cause]))].join(" or ");
  return (
    <section aria-label="Not sent" className="space-y-2 py-3 text-left text-sm text-wrap">
      <p className="px-1 text-muted">
        <strong className="font-medium text-ink">Not sent.</strong> You wrote this before {causes}. It stays here until
        you discard it.
      </p>
      <ul className="well divide-y divide-line text-ink">
        {texts.map((kept) => (
          <li key={kept.slots[0]} className="flex items-start p-1 pl-3">
            <Scrollable className="max-h-32 min-w-0 flex-1 overflow-y-auto py-1.5 whitespace-pre-wrap wrap-anywhere pointer-coarse:py-3">
              {kept.text}
            </Scrollable>
            <CopyButton text={kept.text} />
            <Button look="quiet" square aria-label="Discard" title="Discard" onClick={() => discardKept(kept)}>
              <X className="size-3.5" />
            </Button>
          </li>
        ))}
      </ul>
    </section>
  );
}
