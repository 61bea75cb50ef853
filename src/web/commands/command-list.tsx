import { JOB_LABELS } from "../../protocol/job.ts";
import type { CommandTexts } from "../../protocol/project-commands.ts";
import { Exact } from "../text/exact.tsx";

export function commandLabel(name: string): string {
  return (JOB_LABELS as Record<string, string>)[name] ?? name.replace("dev.", "Dev server ");
}

/** Shows the exact texts that a person is asked to accept. */
export function CommandList({ commands, files = [] }: { commands: CommandTexts; files?: string[] }) {
  const rows = Object.entries(commands).map(([name, text]) => [commandLabel(name), text] as const);
  return (
    <dl className="grid max-h-[35dvh] grid-cols-[auto_1fr] items-baseline gap-x-3 gap-y-1 overflow-y-auto">
      {[...rows, ...(files.length ? [["Copy", files.join(", ")] as const] : [])].map(([label, text]) => (
        <div key={label} className="contents">
          <dt className="text-muted">{label}</dt>
          <dd className="code min-w-0 whitespace-pre-wrap">
            <Exact text={text} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
