import { Search } from "lucide-react";
import { type KeyboardEvent, useEffect, useId, useState } from "react";
import { ActionError } from "../ui/action-error.tsx";
import { CloseButton } from "../ui/close-button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Keys } from "../ui/keys.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { isPlainEnter } from "../ui/text-field.tsx";
import { useAction } from "../ui/use-action.ts";
import { useCommandSection } from "./command-entries.tsx";
import { type Entry, useChatSection, useHitSection } from "./entries.tsx";

const STEPS: Partial<Record<string, number>> = { ArrowDown: 1, ArrowUp: -1 };

export default function Palette({ onClose }: { onClose(): void }) {
  const [typed, setTyped] = useState("");
  const text = typed.trim();
  const sections = [useChatSection(text), useCommandSection(text), useHitSection(text)];
  const entries = sections.flatMap((section) => section.entries);
  const [activeId, setActiveId] = useState<string>();
  const active = entries.find((entry) => entry.id === activeId) ?? entries[0];
  const list = useId();
  const activeOption = active && `${list}${active.id}`;
  useEffect(() => {
    if (activeOption) document.getElementById(activeOption)?.scrollIntoView({ block: "nearest" });
  }, [activeOption]);

  const pending = sections.some((section) => section.pending);
  const problem = sections.find((section) => section.error)?.error;
  const nothing = pending ? "Searching…" : "Nothing matches.";

  const action = useAction();

  /** What the host has to do keeps the palette open until it is done, so that a refusal can be read. */
  async function choose(entry: Entry) {
    const work = entry.run();
    if (!(work instanceof Promise) || (await action.run(() => work))) onClose();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (!active || event.nativeEvent.isComposing) return;
    const step = STEPS[event.key];
    if (step) setActiveId(entries.at((entries.indexOf(active) + step) % entries.length)?.id);
    else if (isPlainEnter(event)) choose(active);
    else return;
    event.preventDefault();
  }

  return (
    <Dialog label="Search" onClose={onClose} className="max-w-xl">
      <div className="flex h-12 items-center gap-2.5 border-b border-line pr-2 pl-4">
        {pending ? <Spinner /> : <Search className="size-3.5 shrink-0 text-muted" />}
        <input
          role="combobox"
          aria-label="Search chats and commands"
          aria-expanded={entries.length > 0}
          aria-controls={list}
          aria-activedescendant={activeOption}
          placeholder="Search, or run a command"
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
          value={typed}
          onChange={(event) => {
            setTyped(event.target.value);
            setActiveId(undefined);
          }}
          onKeyDown={onKeyDown}
          className="h-full min-w-0 flex-1 outline-none"
        />
        <CloseButton onClose={onClose} />
      </div>
      <div className="h-[min(26rem,52dvh)] scroll-py-8 overflow-y-auto overscroll-contain px-1.5 pb-1.5 text-sm">
        <div className="pt-1.5 empty:hidden">
          <ActionError action={action} />
        </div>
        <div id={list} role="listbox" aria-label="Results">
          {sections.map(
            ({ title, entries }) =>
              entries.length > 0 && (
                <fieldset key={title} className="min-w-0">
                  <legend className="px-2.5 pt-3 pb-1 text-xs font-medium text-muted">{title}</legend>
                  {entries.map((entry) => (
                    <button
                      key={entry.id}
                      id={`${list}${entry.id}`}
                      type="button"
                      role="option"
                      tabIndex={-1}
                      aria-selected={entry === active}
                      onMouseMove={() => setActiveId(entry.id)}
                      onClick={() => choose(entry)}
                      className="block w-full rounded-lg px-2.5 py-2 text-left aria-selected:bg-wash pointer-coarse:py-3"
                    >
                      <span className="flex items-center gap-2.5 [&>svg]:size-3.5 [&>svg]:shrink-0 [&>svg]:text-muted">
                        {entry.icon}
                        <span className={`flex-1 truncate ${entry.line ? "text-xs text-muted" : "font-medium"}`}>
                          {entry.name}
                        </span>
                        <span className="max-w-1/3 truncate text-xs text-muted">{entry.aside}</span>
                        {entry.keys && (
                          <span className="pointer-coarse:hidden">
                            <Keys keys={entry.keys} />
                          </span>
                        )}
                      </span>
                      {entry.line && <span className="line-clamp-2 pt-0.5 pl-6 wrap-anywhere">{entry.line}</span>}
                    </button>
                  ))}
                </fieldset>
              ),
          )}
        </div>
        <p role="status" className="px-4 py-10 text-center text-muted empty:hidden">
          {problem || (!entries.length && nothing)}
        </p>
      </div>
    </Dialog>
  );
}
