import type { Chat } from "../../protocol/chat.ts";
import { useAgentName } from "./agent-choice.tsx";
import { FACT_NAMES, useFacts } from "./facts.tsx";

type Props = { attempts: Chat[]; current: number; onPick(index: number): void };

/** Puts every attempt's facts on a narrow screen at once. */
export function Scoreboard({ attempts, current, onPick }: Props) {
  if (!attempts.length) return null;
  return (
    <div className="max-h-[30dvh] shrink-0 overflow-y-auto border-b border-line md:hidden">
      <table className="w-full text-left text-xs whitespace-nowrap tabular-nums">
        <thead className="text-muted">
          <tr className="*:py-1 *:pr-3 *:font-normal">
            <th className="pl-4">Attempt</th>
            {FACT_NAMES.map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {attempts.map((chat, index) => (
            <Row key={chat.id} chat={chat} isCurrent={index === current} onPick={() => onPick(index)} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Row({ chat, isCurrent, onPick }: { chat: Chat; isCurrent: boolean; onPick(): void }) {
  const name = useAgentName(chat);
  return (
    <tr className={isCurrent ? "bg-accent/10" : ""} onClick={onPick}>
      <th scope="row" className="w-full max-w-0">
        <button type="button" aria-pressed={isCurrent} className="h-11 w-full truncate pr-2 pl-4 text-left font-medium">
          {chat.attempt?.number}. {name}
        </button>
      </th>
      {useFacts(chat).map((fact, index) => (
        <td key={FACT_NAMES[index]} className="pr-3">
          {fact}
        </td>
      ))}
    </tr>
  );
}
