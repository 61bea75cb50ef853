import { useEffect, useState } from "react";
import type { Chat } from "../../protocol/chat.ts";
import { useClient } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { useQuery } from "../connection/use-query.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Hint } from "../ui/hint.tsx";
import { useAction } from "../ui/use-action.ts";
import CommandsDialog from "./commands-dialog.tsx";
import CommandsQuestion, { unaccepted } from "./commands-question.tsx";

/** Shows what a worktree's set-up needs of a person: an answer to the offer, an acceptance, or a way past a failure. */
export default function SetupAlert({ chat, source }: { chat: Chat; source: string }) {
  const client = useClient();
  const action = useAction();
  const mayAnswer = useMay("answer");
  const mayEdit = useMay("person");
  const [isEditing, setEditing] = useState(false);
  const setup = useQuery("setup/state", { chat: chat.id }).value;
  const { value: project, refresh } = useQuery("commands/get", { path: source });
  const problem = chat.failure?.cause === "setup" ? chat.failure.message : setup?.problem;
  // The set-up may have failed because reins.json has changed since it was last read.
  useEffect(() => {
    if (problem) refresh();
  }, [problem]);

  const runAgain = () => client.call("setup/run", { chat: chat.id });
  if (!problem) return project?.offer ? <CommandsQuestion path={source} onAccepted={runAgain} /> : null;

  const button = (label: string, act: () => Promise<unknown>, look?: "primary") => (
    <Button look={look} disabled={action.busy || !mayAnswer} onClick={() => action.run(act)}>
      {label}
    </Button>
  );
  const mayLeaveSandbox = mayEdit && setup?.wasSandboxed;
  const runOutside = () => client.call("setup/run", { chat: chat.id, outsideSandbox: true });
  const startAnyway = button("Start anyway", () => client.call("setup/skip", { chat: chat.id }));
  return (
    <>
      {project && "setup" in unaccepted(project) ? (
        <CommandsQuestion path={source} onAccepted={runAgain} extra={startAnyway} />
      ) : (
        <Callout
          tone="danger"
          actions={
            <>
              {mayEdit && !mayLeaveSandbox && (
                <Button look="quiet" onClick={() => setEditing(true)}>
                  Edit…
                </Button>
              )}
              {startAnyway}
              {button("Run again", runAgain, mayLeaveSandbox ? undefined : "primary")}
              {mayLeaveSandbox && button("Run outside the sandbox", runOutside, "primary")}
            </>
          }
        >
          <p>
            <Hint text={problem} />
            {chat.failure?.cause === "setup" && " Your message is kept."}
          </p>
        </Callout>
      )}
      <ActionError action={action} />
      {isEditing && <CommandsDialog path={source} onClose={() => setEditing(false)} />}
    </>
  );
}
