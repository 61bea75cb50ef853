import { useState } from "react";
import { useClient } from "../connection/context.ts";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { TextInput } from "../ui/text-field.tsx";

type Props = { chat: string; project: string; taken: string[]; onClose(): void };

const VERBATIM = { spellCheck: false, autoCapitalize: "off", autoCorrect: "off" } as const;

export function AddServerDialog({ chat, project, taken, onClose }: Props) {
  const client = useClient();
  const [others] = useState(taken);
  const [typedName, setName] = useState(others.includes("web") ? "" : "web");
  const [command, setCommand] = useState("");
  const name = typedName.trim();

  async function add() {
    if (others.includes(name)) throw new Error(`The project has a dev server named ${name} already.`);
    await client.call("commands/save", { path: project, changes: { [`dev.${name}`]: command } });
    await client.call("dev/start", { chat, name });
  }
  return (
    <ConfirmDialog
      label="Add a dev server"
      confirm="Add and start"
      blocked={!name || !command.trim()}
      onConfirm={add}
      onClose={onClose}
    >
      <div className="space-y-1">
        <p className="text-sm font-medium">Command</p>
        <TextInput
          {...VERBATIM}
          label="Command"
          className="font-mono"
          placeholder="npm run dev -- --port $PORT"
          value={command}
          onValue={setCommand}
        />
        <p className="text-xs text-muted">It gets a free port as $PORT. It is kept in Reins, for the whole project.</p>
      </div>
      <div className="space-y-1">
        <p className="text-sm font-medium">Name</p>
        <TextInput
          {...VERBATIM}
          label="Name"
          value={typedName}
          onValue={(text) => setName(text.replaceAll(" ", "-"))}
        />
      </div>
    </ConfirmDialog>
  );
}
