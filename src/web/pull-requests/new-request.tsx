import { type FormEvent, useState } from "react";
import type { Chat } from "../../protocol/chat.ts";
import type { PullRequestProposal } from "../../protocol/pull-request.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { TrustNote } from "../branch/trust-note.tsx";
import { useClient } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { RoleGate, RoleNote } from "../connection/role-gate.tsx";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Checkbox } from "../ui/checkbox.tsx";
import { Hint } from "../ui/hint.tsx";
import { TextArea, TextInput } from "../ui/text-field.tsx";
import { useAction } from "../ui/use-action.ts";
import { useEdit } from "../ui/use-draft.ts";
import { ForgeLink } from "./forge-link.tsx";

type Props = { chat: Pick<Chat, "id" | "cwd">; proposal: PullRequestProposal; onClose(): void };

export function NewRequest({ chat, proposal, onClose }: Props) {
  const client = useClient();
  const action = useAction();
  const mayOpen = useMay("answer");
  const mayTrust = useMay("person");
  const title = useEdit(`pr.title.${chat.id}`, proposal.title);
  const body = useEdit(`pr.body.${chat.id}`, proposal.body);
  const [draft, setDraft] = useState(false);
  const [needsTrust, setNeedsTrust] = useState(false);
  const [page, setPage] = useState<string>();
  const { branch, base, repository, pageOnlyBecause } = proposal;
  const verb = pageOnlyBecause ? "push" : "open";

  async function create() {
    if (needsTrust) await client.call("folder/trust", { path: chat.cwd });
    const text = pageOnlyBecause ? {} : { title: title.text, body: body.text, draft };
    const made = await client.call("pr/create", { chat: chat.id, ...text }).catch((error) => {
      setNeedsTrust(mayTrust && error instanceof Refusal && error.reason === "untrusted");
      throw error;
    });
    if (!made.pr) return setPage(made.page);
    title.discard();
    body.discard();
  }

  function submit(event: FormEvent) {
    event.preventDefault();
    if (!action.busy) void action.run(create);
  }

  return (
    <form className="space-y-3" onSubmit={submit}>
      <div>
        <h2 className="font-semibold">Open a pull request</h2>
        <p className="text-sm wrap-anywhere text-muted">
          This pushes the commits of <span className="code text-ink">{branch}</span>, for{" "}
          <span className="code text-ink">{base}</span> of {repository}.
        </p>
      </div>
      {!mayOpen && <RoleNote action="open one" />}
      {pageOnlyBecause ? (
        <Callout tone="info">
          <p>
            <Hint text={`${pageOnlyBecause} After the push, you finish the request on its page.`} />
          </p>
        </Callout>
      ) : (
        <RoleGate needs="answer">
          <div className="mb-3 space-y-3">
            <TextInput label="Title" placeholder="Title" required value={title.text} onValue={title.setText} />
            <TextArea
              label="Description"
              placeholder="Description"
              className="field min-h-24"
              value={body.text}
              onValue={body.setText}
            />
            <Checkbox checked={draft} onChecked={setDraft}>
              As a draft
            </Checkbox>
          </div>
        </RoleGate>
      )}
      <ActionError action={action} />
      {needsTrust && <TrustNote />}
      {page && (
        <p role="status" className="text-sm">
          The branch is pushed. <ForgeLink url={page}>Finish the request on {new URL(page).host}</ForgeLink>
        </p>
      )}
      <div className="flex justify-end gap-2 pt-1 max-md:*:flex-1">
        <Button onClick={onClose}>{page ? "Close" : "Cancel"}</Button>
        {!page && (
          <Button type="submit" look="primary" disabled={!mayOpen || action.busy}>
            {needsTrust ? `Trust and ${verb}` : pageOnlyBecause ? "Push" : "Push and open"}
          </Button>
        )}
      </div>
    </form>
  );
}
