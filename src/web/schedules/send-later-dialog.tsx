import { useState } from "react";
import { newCommandKey } from "../../client/outbox.ts";
import { describeMoment } from "../../protocol/schedule.ts";
import type { Message } from "../composer/use-message.ts";
import { useClient } from "../connection/context.ts";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { TextInput } from "../ui/text-field.tsx";
import { Presets } from "./presets.tsx";

const HOUR_MS = 3_600_000;

const PRESETS: Record<string, () => number> = {
  "In 30 min": () => Date.now() + HOUR_MS / 2,
  "In 2 hours": () => Date.now() + 2 * HOUR_MS,
  Morning: () => {
    const morning = new Date();
    if (morning.getHours() >= 8) morning.setDate(morning.getDate() + 1);
    return morning.setHours(8, 0, 0, 0);
  },
};

function fieldValue(at: number): string {
  return new Date(at).toLocaleString("sv").replace(" ", "T").slice(0, 16);
}

type Props = { chat: string; message: Message; onClose(): void };

export default function SendLaterDialog({ chat, message, onClose }: Props) {
  const client = useClient();
  const [key] = useState(newCommandKey);
  const choiceOf = (preset: string) => ({ preset, time: fieldValue(PRESETS[preset]?.() ?? Date.now()) });
  const [{ preset, time }, choose] = useState(() => choiceOf("In 30 min"));
  const at = new Date(time).getTime();

  async function send() {
    const attachments = message.attachments.map(({ id }) => id);
    await client.call("chat/send", { key, chat, prompt: message.text, attachments, at });
    message.clear();
  }

  return (
    <ConfirmDialog low label="Send later" confirm="Send later" blocked={!at} onConfirm={send} onClose={onClose}>
      <Presets names={Object.keys(PRESETS)} chosen={preset} onChoose={(name) => choose(choiceOf(name))} />
      <TextInput
        label="Time"
        type="datetime-local"
        value={time}
        onValue={(next) => choose({ preset: "", time: next })}
      />
      <p className="text-sm text-muted">
        {at ? `The host sends it ${describeMoment(at)}, even if this device is off.` : "Choose a day and a time."}
      </p>
    </ConfirmDialog>
  );
}
