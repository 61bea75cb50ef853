import { Bot, FileText, Globe, ListChecks, Pencil, Plug, Search, SquareTerminal, Wrench } from "lucide-react";
import { useEffect, useState } from "react";
import { readItem } from "../../client/timeline.ts";
import type { ToolBody } from "../../protocol/item.ts";
import { useClient, useHomeFolder } from "../connection/context.ts";
import { ansiSpans } from "../text/ansi.ts";
import { LongText } from "../text/deferred.tsx";
import { DiffView } from "../text/diff-view.tsx";
import { ExactBlock } from "../text/exact.tsx";
import { Scrollable } from "../text/scrollable.tsx";
import { Spans } from "../text/spans.tsx";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { useAction } from "../ui/use-action.ts";
import { Fold, type Folding } from "./fold.tsx";
import { LiveOutput, OutputGlimpse } from "./live-output.tsx";
import type { Row } from "./rows.ts";

const ICONS = {
  command: SquareTerminal,
  read: FileText,
  edit: Pencil,
  search: Search,
  web: Globe,
  subagent: Bot,
  todo: ListChecks,
  mcp: Plug,
  other: Wrench,
};

const ENDINGS: Partial<Record<ToolBody["status"], string>> = {
  failed: "Failed",
  denied: "Denied",
  interrupted: "Stopped",
};

type Props = { item: ToolBody; chatId: string; cwd: string };

export function ToolRow({
  steps,
  waiting,
  open,
  onToggle,
  ...props
}: Props & Folding & Pick<Row, "steps" | "waiting">) {
  const { item } = props;
  const home = useHomeFolder();
  const Icon = ICONS[item.category] ?? Wrench;
  const ending =
    item.status === "failed" && item.exitCode ? `Failed, exit code ${item.exitCode}` : ENDINGS[item.status];
  const isLive = item.category === "command" && item.status === "running" && !waiting;
  return (
    <Fold
      glimpse={isLive && !item.background && <OutputGlimpse chatId={props.chatId} itemId={item.id} />}
      open={open}
      onToggle={onToggle}
      icon={item.status === "running" && !waiting ? <Spinner /> : <Icon />}
      summary={home && item.category !== "command" ? item.text.replace(` ${home}/`, " ~/") : item.text}
      aside={
        ending ? (
          <span className="text-danger">{ending}</span>
        ) : waiting === "person" ? (
          <span className="text-accent">Waiting for you</span>
        ) : item.background ? (
          item.status === "running" ? (
            "In the background"
          ) : (
            item.exitCode !== undefined && `Exit code ${item.exitCode}`
          )
        ) : (
          countSteps(steps)
        )
      }
    >
      <ToolDetails key={item.status} {...props} />
      {isLive && <LiveOutput chatId={props.chatId} itemId={item.id} />}
    </Fold>
  );
}

/** Heads the steps of a subagent whose own row is on an older page. */
export function EarlierSubagent({
  id,
  chatId,
  steps,
  ...folding
}: Folding & { id: string; chatId: string; steps: number }) {
  const client = useClient();
  const [title, setTitle] = useState("Subagent");
  useEffect(() => {
    // The general title serves while the host is out of reach.
    readItem(client, chatId, id).then(
      ({ text }) => setTitle(text),
      () => {},
    );
  }, [client, chatId, id]);
  return <Fold {...folding} icon={<Bot />} summary={title} aside={`continued, ${countSteps(steps)}`} />;
}

function countSteps(steps: number): string {
  return steps ? `${steps.toLocaleString()} ${steps === 1 ? "step" : "steps"}` : "";
}

function ToolDetails({ item, chatId, cwd }: Props) {
  const client = useClient();
  const reading = useAction();
  const [whole, setWhole] = useState<ToolBody>();
  const { command, input, diffs, output } = whole ?? item;

  const readWhole = async () => {
    const read = await readItem(client, chatId, item.id);
    if (read.kind === "tool") setWhole(read);
  };

  const showsOutput = output && !(diffs?.length && item.status === "done");
  return (
    <>
      {diffs?.map((diff) => (
        <Scrollable key={diff.path} className="max-h-96 overflow-y-auto rounded-lg">
          <DiffView diff={diff} cwd={cwd} />
        </Scrollable>
      ))}
      {(command || input || showsOutput) && (
        <div className="well code divide-y divide-line *:max-h-60 *:overflow-y-auto *:px-3 *:py-2 *:whitespace-pre-wrap *:wrap-anywhere">
          {command && (
            <Scrollable as="pre" className="*:first:before:text-muted *:first:before:content-['$_']">
              <ExactBlock text={command} />
            </Scrollable>
          )}
          {input && (
            <Scrollable as="pre">
              <LongText text={input} />
            </Scrollable>
          )}
          {showsOutput && (
            <Scrollable as="pre" className="text-muted">
              <LongText text={output.trimEnd()} draw={(piece) => <Spans spans={ansiSpans(piece)} />} />
            </Scrollable>
          )}
        </div>
      )}
      {item.clipped && !whole && (
        <Button disabled={reading.busy} onClick={() => reading.run(readWhole)}>
          Show all
        </Button>
      )}
      <ActionError action={reading} />
    </>
  );
}
