import { useState } from "react";
import { limitUntil, outlasts } from "../../core/modes.ts";
import type { Chat } from "../../protocol/chat.ts";
import { DURATION_HELP, describeDuration, parseDuration } from "../../protocol/duration.ts";
import type { ModeOffer } from "../../protocol/host.ts";
import { type Level, MODE_LABELS } from "../../protocol/mode.ts";
import { useClient } from "../connection/context.ts";
import { roleNote, useMay, useOffersUpTo, useRole } from "../connection/role.ts";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { TextInput } from "../ui/text-field.tsx";

const LENGTHS: [string, string][] = [
  ["10m", "10 min"],
  ["30m", "30 min"],
  ["2h", "2 hours"],
  ["other", "Other"],
];

export default function LimitDialog({ chat, offers, onClose }: { chat: Chat; offers: ModeOffer[]; onClose(): void }) {
  const client = useClient();
  const now = client.clock.now();
  const levels = useOffersUpTo(chat.mode, offers).flatMap(({ mode, unavailable }) =>
    mode !== "plan" && !unavailable && limitUntil(chat, mode, now) ? [mode] : [],
  );
  const [picked, setPicked] = useState<Level | undefined>(chat.timeLimits && chat.level);
  const [pickedLength, setLength] = useState("30m");
  const [typed, setTyped] = useState("");
  const level = levels.find((each) => each === picked) ?? levels.at(-1);
  const mayExtend = useMay("person");
  const limitsFor = (seconds: number | undefined) =>
    level && seconds ? limitUntil(chat, level, now + seconds * 1000) : undefined;
  /** The host asks `outlasts` too, before it lets the Approve role set a limit. */
  const isTooLong = (seconds: number | undefined) => {
    const timeLimits = limitsFor(seconds);
    return !mayExtend && !!level && !!timeLimits && outlasts({ mode: level, timeLimits }, chat.timeLimits);
  };
  const lengths = LENGTHS.filter(([each]) => !isTooLong(parseDuration(each)));
  const length = isTooLong(parseDuration(pickedLength)) ? (lengths[0]?.[0] ?? "other") : pickedLength;
  const mayDrop = mayExtend && chat.timeLimits && level === chat.mode;
  const drops = mayDrop && length === "none";
  const seconds = drops ? undefined : parseDuration(length === "other" ? typed : length);
  const [limit] = (!isTooLong(seconds) && limitsFor(seconds)) || [];
  const role = useRole();

  const outcome = () => {
    if (!level)
      return "A time limit goes back to a narrower level, so choose a level that is narrower than the one you want first.";
    if (drops) return `The chat stays in ${MODE_LABELS[level]} until someone changes it.`;
    if (isTooLong(seconds)) return roleNote(role, "extend a time limit");
    if (!limit || !seconds) return DURATION_HELP;
    return `After ${describeDuration(seconds * 1000)} the chat returns to ${MODE_LABELS[limit.back]}, even in the middle of a turn.`;
  };
  return (
    <ConfirmDialog
      label="Access with a time limit"
      confirm={
        drops ? "Remove the limit" : level && level !== chat.mode ? `Start ${MODE_LABELS[level]}` : "Set the limit"
      }
      danger={level === "full"}
      blocked={!limit && !drops}
      onConfirm={async () => level && client.call("chat/setMode", { chat: chat.id, mode: level, seconds })}
      onClose={onClose}
    >
      {level && (
        <>
          <Tabs
            label="Level"
            options={levels.map((each): [Level, string] => [each, MODE_LABELS[each]])}
            value={level}
            onPick={setPicked}
          />
          <Tabs
            label="How long"
            options={mayDrop ? [...lengths, ["none", "None"]] : lengths}
            value={length}
            onPick={setLength}
          />
        </>
      )}
      {length === "other" && (
        <TextInput autoFocus label="Duration" placeholder="45m" value={typed} onValue={setTyped} />
      )}
      <p aria-live="polite" className="text-sm text-muted">
        {outcome()}
      </p>
    </ConfirmDialog>
  );
}
