import { MessageSquarePlus, Trash2 } from "lucide-react";
import { type MouseEvent, type ReactNode, useRef } from "react";
import { Button } from "../ui/button.tsx";
import { TextArea } from "../ui/text-field.tsx";
import type { Anchor } from "./comments.ts";
import type { Comments } from "./use-comments.ts";

type Props = { anchor: Anchor; comments: Comments; className?: string; children: ReactNode };

/**
 * A line or a block that takes a comment, which shows below it. The whole of it is the target for a finger.
 * The button at its end is for a pointer, the keyboard and a screen reader.
 */
export function Commentable({ anchor, comments, className = "", children }: Props) {
  const opener = useRef<HTMLButtonElement>(null);
  const text = comments.textAt(anchor.key);
  const from = comments.fromAt(anchor.key);
  const isOpen = comments.editing === anchor.key;
  const open = () => comments.edit(anchor.key);
  const close = () => {
    comments.edit(undefined);
    opener.current?.focus({ preventScroll: true });
  };
  const tint = isOpen || text.trim() ? "shadow-[inset_2px_0_var(--color-accent)] bg-accent/5" : "hover:bg-wash";
  return (
    <div>
      {/* biome-ignore lint/a11y: the button inside does the same. */}
      <div className={`group/line relative ${tint} ${className}`} onClick={(event) => isPlainTap(event) && open()}>
        {children}
        <button
          ref={opener}
          type="button"
          aria-label={`Comment on ${anchor.place}`}
          onClick={open}
          className="absolute top-0 right-0 grid size-6 place-items-center rounded-md bg-accent-fill text-white opacity-0 group-hover/line:opacity-100 focus-visible:opacity-100"
        >
          <MessageSquarePlus className="size-3.5" />
        </button>
      </div>
      {isOpen ? (
        <CommentField anchor={anchor} comments={comments} onClose={close} />
      ) : from && text.trim() ? (
        <div className={BOX}>
          <p className="flex items-center justify-between gap-2 pl-3 text-xs text-muted">
            {from.name}
            <Button look="quiet" onClick={() => comments.drop(({ key }) => key === anchor.key)}>
              Drop
            </Button>
          </p>
          <button type="button" title="Edit the comment" onClick={open} className="block w-full px-3 pb-2 text-left">
            <span className="whitespace-pre-wrap wrap-anywhere">{text}</span>
          </button>
        </div>
      ) : (
        text.trim() && (
          <button type="button" title="Edit the comment" onClick={open} className={`${BOX} block px-3 py-2 text-left`}>
            <span className="whitespace-pre-wrap wrap-anywhere">{text}</span>
          </button>
        )
      )}
    </div>
  );
}

const BOX = "m-2 w-[calc(100%-1rem)] rounded-lg border border-accent/40 bg-raised font-sans text-sm text-ink";

function CommentField({ anchor, comments, onClose }: Pick<Props, "anchor" | "comments"> & { onClose(): void }) {
  const remove = () => {
    comments.write(anchor, "");
    onClose();
  };
  return (
    <fieldset
      aria-label={anchor.place}
      className={`${BOX} flex min-w-0 items-end gap-1 p-1 focus-within:border-accent`}
      onKeyDown={(event) => {
        if (event.key !== "Escape") return;
        // It closes the field or ends a composition, and not the sheet around it.
        event.preventDefault();
        event.stopPropagation();
        if (!event.nativeEvent.isComposing) onClose();
      }}
    >
      <TextArea
        autoFocus
        label="Comment"
        placeholder="Comment"
        className="min-w-0 flex-1 self-center px-2 py-1 outline-none"
        value={comments.textAt(anchor.key)}
        onValue={(text) => comments.write(anchor, text)}
        onEnter={onClose}
      />
      <Button look="quiet" square aria-label="Delete the comment" onClick={remove}>
        <Trash2 className="size-4" />
      </Button>
      <Button onClick={onClose}>Done</Button>
    </fieldset>
  );
}

/** Not one on a link or a button, nor the end of selecting text. */
function isPlainTap({ target }: MouseEvent): boolean {
  return !(target instanceof Element && target.closest("a, button")) && getSelection()?.isCollapsed !== false;
}
