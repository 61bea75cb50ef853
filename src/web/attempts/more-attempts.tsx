import { X } from "lucide-react";
import { MOST_ATTEMPTS } from "../../protocol/race.ts";
import { Button } from "../ui/button.tsx";
import { type AgentAndModel, AgentChoice, useOtherAgent } from "./agent-choice.tsx";

/** `first` is the agent that the form itself has chosen. */
type Props = { first: string; rivals: AgentAndModel[]; onRivals(rivals: AgentAndModel[]): void };

export default function MoreAttempts({ first, rivals, onRivals }: Props) {
  const next = useOtherAgent([first, ...rivals.map(({ agent }) => agent)]);
  return (
    <div className="flex flex-col text-sm text-muted">
      {rivals.map((rival, index) => (
        <fieldset key={index} aria-label={`Attempt ${index + 2}`} className="flex min-w-0 items-center gap-1">
          <span className="shrink-0 px-1">Attempt {index + 2}</span>
          <AgentChoice value={rival} onChange={(changed) => onRivals(rivals.with(index, changed))} />
          <Button
            look="quiet"
            square
            aria-label="Remove this attempt"
            onClick={() => onRivals(rivals.toSpliced(index, 1))}
          >
            <X className="size-4" />
          </Button>
        </fieldset>
      ))}
      {rivals.length + 1 < MOST_ATTEMPTS && (
        <button
          type="button"
          onClick={() => onRivals([...rivals, { agent: next }])}
          className="self-start px-1 text-left hover:underline pointer-coarse:min-h-11"
        >
          {rivals.length ? "Add another attempt" : "Compare with another attempt"}
        </button>
      )}
    </div>
  );
}
