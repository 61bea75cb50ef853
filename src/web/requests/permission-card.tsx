import { ShieldQuestionMark } from "lucide-react";
import { useState } from "react";
import type { PermissionRequest } from "../../protocol/request.ts";
import { useHomeFolder } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { DiffView } from "../text/diff-view.tsx";
import { Exact, ExactBlock } from "../text/exact.tsx";
import { withTilde } from "../text/paths.ts";
import { Button } from "../ui/button.tsx";
import { readDraft } from "../ui/use-draft.ts";
import { Card, type CardProps, DenyWithMessage } from "./card.tsx";
import { NO_KEYS, YES_KEYS } from "./keys.ts";

const MANY_LINES = 12;

export function PermissionCard({
  request,
  draft,
  cwd,
  busy,
  onAnswer,
  onSandbox,
}: CardProps<PermissionRequest> & { cwd: string; onSandbox?(): void }) {
  const [explaining, setExplaining] = useState(() => readDraft(draft) !== "");
  const mayAllowAlways = useMay("person");
  const actions = explaining ? (
    <DenyWithMessage
      draft={draft}
      label="What should it do instead?"
      submit="Deny with this message"
      onAnswer={onAnswer}
      onBack={() => setExplaining(false)}
    />
  ) : (
    <>
      <div className="-mx-3 flex flex-1 flex-wrap max-sm:basis-full max-sm:justify-between">
        <Button look="quiet" onClick={() => setExplaining(true)}>
          Deny with a message
        </Button>
        {request.rules && (
          <Button look="quiet" onClick={() => onAnswer({ type: "allow", remember: true })}>
            Allow for this chat
          </Button>
        )}
        {request.rules && mayAllowAlways && (
          <Button
            look="quiet"
            title="Adds the same for every chat in this repository and its worktrees, or in this plain folder"
            onClick={() => onAnswer({ type: "allow", remember: "project" })}
          >
            Always allow in this project
          </Button>
        )}
      </div>
      <Button
        look={request.risky ? "primary" : "plain"}
        className="min-w-20 max-sm:flex-1"
        aria-keyshortcuts={NO_KEYS}
        onClick={() => onAnswer({ type: "deny" })}
      >
        Deny
      </Button>
      <Button
        look={request.risky ? "plain" : "primary"}
        className="min-w-20 max-sm:flex-1"
        aria-keyshortcuts={request.risky ? undefined : YES_KEYS}
        onClick={() => onAnswer({ type: "allow" })}
      >
        Allow
      </Button>
    </>
  );
  return (
    <Card
      request={request}
      title={request.command ? "Run this command?" : undefined}
      icon={<ShieldQuestionMark />}
      busy={busy}
      actions={actions}
    >
      <PermissionDetails request={request} cwd={cwd} />
      {request.rules && (
        <p className="text-xs leading-5 text-muted wrap-anywhere">
          {mayAllowAlways ? "“Allow for this chat” and “Always allow” add" : "“Allow for this chat” adds"}{" "}
          {request.rules.map((rule) => (
            <code key={rule} className="code mr-1 rounded bg-wash px-1 py-0.5 whitespace-pre-wrap text-ink">
              <Exact text={rule} />
            </code>
          ))}
        </p>
      )}
      {/* Only a plain command of Claude Code's follows the switch. Another agent's asks in order to leave its sandbox. */}
      {onSandbox && request.tool === "Bash" && !request.input && (
        <p className="text-xs leading-5 text-muted">
          Commands run without asking in Sandbox, and can write only here.{" "}
          {/* This allows too, so it takes no tap before the card's buttons do. */}
          <button
            type="button"
            className="font-medium text-accent underline group-has-[>fieldset[aria-disabled=true]]/card:pointer-events-none"
            onClick={onSandbox}
          >
            Switch to Sandbox and run it
          </button>
        </p>
      )}
    </Card>
  );
}

export function PermissionDetails({ request, cwd }: { request: PermissionRequest; cwd: string }) {
  const { command, input, diffs, path, reason, url } = request;
  const home = useHomeFolder();
  const lineCount = command?.split("\n").length ?? 0;
  const facts = Object.entries({
    Length: lineCount > MANY_LINES ? `${lineCount.toLocaleString()} lines` : undefined,
    Path: diffs?.length ? undefined : path,
    Folder: withTilde(home, cwd),
    Why: reason ?? "The mode does not allow it without asking",
  });
  return (
    <div className="flex flex-col gap-2 *:min-w-0">
      {/* These come first, or a long command would bury them. On a short screen they would hide the command. */}
      <dl className="short:order-last grid grid-cols-[auto_1fr] gap-x-3 text-xs leading-5">
        {facts.map(
          ([name, value]) =>
            value && (
              <div key={name} className="contents">
                <dt className="text-muted">{name}</dt>
                <dd
                  className={`whitespace-pre-wrap wrap-anywhere ${name === "Path" || name === "Folder" ? "code" : ""}`}
                >
                  <Exact text={value} />
                </dd>
              </div>
            ),
        )}
      </dl>
      {url && (
        <p className="well px-3 py-2 wrap-anywhere">
          <a href={url} target="_blank" rel="noopener noreferrer" className="font-medium text-accent underline">
            Open {new URL(url).host}
          </a>
          <span className="code block text-xs text-muted">{url}</span>
        </p>
      )}
      {[command, input].filter(Boolean).map((text = "") => (
        <pre key={text} className="well code px-3 py-2 whitespace-pre-wrap wrap-anywhere">
          <ExactBlock text={text} />
        </pre>
      ))}
      {diffs?.map((diff) => (
        <DiffView key={diff.path} diff={diff} cwd={cwd} />
      ))}
    </div>
  );
}
