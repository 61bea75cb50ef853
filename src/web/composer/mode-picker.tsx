import { Box, ClipboardList, Hand, Pencil, ShieldAlert, Sparkles } from "lucide-react";
import type { ModeOffer } from "../../protocol/host.ts";
import { MODE_LABELS, MODES, type Mode } from "../../protocol/mode.ts";
import { Picker } from "../ui/picker.tsx";

const ICONS = { plan: ClipboardList, ask: Hand, edits: Pencil, sandbox: Box, auto: Sparkles, full: ShieldAlert };

const LOOKS: Partial<Record<Mode, string>> = { plan: "bg-accent/10 text-accent", full: "bg-danger-fill text-white" };

export type ModePickerProps = {
  label?: string;
  mode: Mode;
  offers: ModeOffer[];
  onPick(mode: Mode): void;
  ownRules?: string[];
  chatRules?: string[];
  projectRules?: string[];
  extraFolders?: string[];
  actions?: { name: string; run(): void }[];
};

export function ModePicker({ label = "Mode", mode, offers, onPick, actions, ...access }: ModePickerProps) {
  const options = offers.map(({ mode, summary, unavailable }) => {
    return { value: mode, name: MODE_LABELS[mode], line: summary, unavailable, icon: <ModeIcon mode={mode} /> };
  });
  return (
    <Picker
      label={label}
      value={mode}
      fallback={MODE_LABELS[mode]}
      icon={<ModeIcon mode={mode} />}
      options={options}
      onPick={onPick}
      actions={actions}
      className={`${LOOKS[mode] ?? "text-ink hover:bg-wash"}`}
      footer={
        <>
          <Rules title="Your own settings allow these without asking" rules={access.ownRules} />
          <Rules title="Allowed for this chat, except in Plan" rules={access.chatRules} />
          <Rules title="Always allowed in this project, except in Plan" rules={access.projectRules} />
          <Rules title="Extra folders" rules={access.extraFolders} />
        </>
      }
    />
  );
}

function ModeIcon({ mode }: { mode: Mode }) {
  const Icon = ICONS[mode];
  return <Icon className="size-3.5 shrink-0" />;
}

/** Where Shift+Tab leads. Full access takes a deliberate choice. */
export function nextMode(mode: Mode, offers: ModeOffer[]): Mode | undefined {
  const cycle = MODES.filter((each) => each !== "full" && offers.some((it) => it.mode === each && !it.unavailable));
  if (mode === "full" && cycle.includes("ask")) return "ask";
  return cycle[(cycle.indexOf(mode) + 1) % cycle.length];
}

function Rules({ title, rules }: { title: string; rules?: string[] }) {
  if (!rules?.length) return null;
  return (
    <div className="mt-1 border-t border-line px-2.5 py-2">
      <p className="text-xs text-muted">{title}</p>
      <p className="code mt-1 max-h-28 overflow-y-auto whitespace-pre-wrap wrap-anywhere">{rules.join("\n")}</p>
    </div>
  );
}
