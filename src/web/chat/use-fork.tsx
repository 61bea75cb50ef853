import { useState } from "react";
import { Refusal } from "../../protocol/refusal.ts";
import { useClient } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { useChatMaker } from "../connection/use-chat-maker.ts";
import { ConfirmDialog } from "../ui/dialog.tsx";

type Choices = [at?: string, agent?: string, worktree?: boolean];

/** Forks a chat. If the fork would lose a restriction, `consent` is the dialog that asks a person first. */
export function useFork(chat: string) {
  const client = useClient();
  const mayDrop = useMay("person");
  const forking = useChatMaker();
  const [refused, setRefused] = useState<{ choices: Choices; problem: string | undefined }>();

  function make(choices: Choices, dropFlags?: boolean) {
    const [at, agent, worktree] = choices;
    return forking.make(`${chat} ${at} ${agent} ${worktree}`, (key) =>
      client.call("chat/fork", { key, chat, at, agent, worktree, dropFlags }).catch((error: unknown) => {
        if (!(mayDrop && error instanceof Refusal && error.reason === "loses-flags")) throw error;
        // The second line is advice for a shell.
        setRefused({ choices, problem: error.message.split("\n")[0] });
        return undefined;
      }),
    );
  }

  const consent = refused && (
    <ConfirmDialog
      label="Fork without these restrictions?"
      confirm="Fork without them"
      danger
      onConfirm={async () => void make(refused.choices, true)}
      onClose={() => setRefused(undefined)}
    >
      <p>{refused.problem}</p>
    </ConfirmDialog>
  );
  return { forking, fork: (...choices: Choices) => make(choices), consent };
}
