import { COMMANDS, MOD, OPEN_PALETTE } from "../shell/commands.ts";
import { SINGLE_KEYS_OFF } from "../shell/use-shortcuts.ts";
import { CloseButton } from "../ui/close-button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Keys } from "../ui/keys.tsx";

const ALL = [OPEN_PALETTE, ...COMMANDS];

const GROUPS: Record<string, string[][]> = {
  Anywhere: ALL.flatMap(({ name, modKey }) => (modKey ? [[name, `${MOD} ${modKey}`]] : [])),
  "In the message box": [
    ["Send", "Enter"],
    ["Steer the running turn", `${MOD} Enter`],
    ["New line", "Shift Enter"],
    ["Next mode, short of Full access", "Shift Tab"],
  ],
  Requests: [
    ["Go to the next request", "Alt R"],
    ["Allow, approve or answer it", `${MOD} Enter`],
    ["Deny or reject it", `${MOD} Backspace`],
  ],
  "On Home": [
    ["Next and previous row", "J K"],
    ["Select", "X"],
    ["Archive", "E"],
    ["Pin", "P"],
    ["Mark unread or read", "Shift U"],
    ["Filter", "/"],
  ],
  "Outside a text field": ALL.flatMap(({ name, key }) => (key ? [[name, key]] : [])),
};

export default function ShortcutSheet({ onClose }: { onClose(): void }) {
  return (
    <Dialog label="Keyboard shortcuts" onClose={onClose} className="max-w-2xl">
      <div className="px-5 pt-3 pb-3 text-sm">
        <div className="-mr-2 flex items-center justify-between">
          <h2 className="text-base font-semibold">Keyboard shortcuts</h2>
          <CloseButton onClose={onClose} />
        </div>
        <div className="gap-10 sm:columns-2">
          {Object.entries(GROUPS).map(([title, rows]) => (
            <section key={title} className="break-inside-avoid">
              <h3 className="pt-3 pb-1 text-xs font-medium text-muted">{title}</h3>
              {rows.map(([name, keys = ""]) => (
                <p key={name} className="flex items-center justify-between gap-4 py-1">
                  {name}
                  <Keys keys={keys} />
                </p>
              ))}
            </section>
          ))}
        </div>
        <label className="mt-3 flex h-11 items-center gap-2 border-t border-line text-muted">
          <input
            type="checkbox"
            defaultChecked={!localStorage.getItem(SINGLE_KEYS_OFF)}
            onChange={({ target }) => localStorage.setItem(SINGLE_KEYS_OFF, target.checked ? "" : "yes")}
          />
          Use single-key shortcuts
        </label>
      </div>
    </Dialog>
  );
}
