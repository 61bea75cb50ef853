import { Bot, File, Folder } from "lucide-react";
import { type RefObject, useEffect, useEffectEvent, useId, useRef, useState } from "react";
import type { SlashCommand } from "../../protocol/host.ts";
import { useQuery } from "../connection/use-query.ts";
import type { Trigger } from "./trigger.ts";

type Props = {
  trigger: Trigger;
  agent: string;
  cwd: string | undefined;
  chat?: string;
  /** These come with an agent that can be asked for its MCP prompts. */
  appCommands?: SlashCommand[];
  field: RefObject<HTMLTextAreaElement | null>;
  below?: boolean;
  onPick(name: string): void;
  onClose(): void;
};

/** Lists the files, subagents or commands that fit what is being typed. The focus stays in the field, whose keys this borrows. */
export default function Suggestions({ trigger: { sign, query }, chat, appCommands, ...props }: Props) {
  const { agent, cwd, field, below, onPick, onClose } = props;
  const files = useQuery("folder/files", sign === "@" && cwd ? { path: cwd, query } : undefined);
  const commands = useQuery("agent/commands", agent ? { agent, path: cwd } : undefined);
  const prompts = useQuery("mcp/prompts", sign === "/" && chat && appCommands ? { chat } : undefined).value ?? [];
  const typed = query.toLowerCase();
  const own = commands.value?.filter(({ name, mention }) => !mention && !appCommands?.some((app) => app.name === name));
  const subagents = commands.value?.filter(({ name, mention }) => mention && isStartOf(typed, name)) ?? [];
  // The last matches stay until the next arrive, so the list does not blink.
  const lastFiles = useRef<string[]>(undefined);
  lastFiles.current = files.value ?? lastFiles.current;
  const options: SlashCommand[] | undefined =
    sign === "@"
      ? lastFiles.current && [...lastFiles.current.map((name) => ({ name, description: "" })), ...subagents]
      : own && matching([...own, ...(appCommands ?? []), ...prompts], typed);
  const [moved, setMoved] = useState({ query, index: 0 });
  const active = moved.query === query ? moved.index : 0;
  const chosen = options?.[active];
  const id = useId();

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.isComposing || event.keyCode === 229 || event.shiftKey || event.ctrlKey || event.metaKey) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const isTypedOut = sign === "/" && chosen?.name === query;
    if (event.key === "Escape") onClose();
    else if (step && options?.length) setMoved({ query, index: (active + step + options.length) % options.length });
    else if (chosen && (event.key === "Tab" || (event.key === "Enter" && !isTypedOut))) {
      // Matches for an older query may be showing.
      if (sign === "/" || files.value) onPick(chosen.name);
    } else return;
    event.preventDefault();
    event.stopPropagation();
  });
  useEffect(() => {
    const element = field.current;
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    element?.addEventListener("keydown", listener);
    if (chosen) element?.setAttribute("aria-activedescendant", `${id}-${active}`);
    if (chosen) element?.setAttribute("aria-controls", id);
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" });
    return () => {
      element?.removeEventListener("keydown", listener);
      element?.removeAttribute("aria-activedescendant");
      element?.removeAttribute("aria-controls");
    };
  }, [field, id, active, chosen?.name]);

  const waiting = sign === "@" && !cwd ? "Choose a folder first." : "Looking…";
  const none = sign === "@" ? "No file matches." : "No command matches.";
  const frame = `popup absolute inset-x-0 z-10 max-h-[min(17rem,30dvh)]! p-1 ${below ? "top-full mt-2" : "bottom-full mb-2"}`;
  if (!options?.length) {
    return (
      <div role="status" className={frame}>
        <p className="px-2.5 py-1.5 text-muted">
          {(sign === "@" ? files : commands).error ?? (options ? none : waiting)}
        </p>
      </div>
    );
  }
  return (
    <div id={id} role="listbox" aria-label={sign === "@" ? "Files" : "Commands"} className={frame}>
      {options.map((option, index) => (
        <button
          key={option.name}
          id={`${id}-${index}`}
          type="button"
          role="option"
          tabIndex={-1}
          aria-selected={index === active}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onPick(option.name)}
          className="flex min-h-8 w-full items-center gap-x-2 rounded-lg px-2.5 py-1 text-left hover:bg-wash aria-selected:bg-wash pointer-coarse:min-h-10"
        >
          {option.mention ? (
            <SubagentName {...option} />
          ) : sign === "@" ? (
            <FileName path={option.name} />
          ) : (
            <CommandName {...option} />
          )}
        </button>
      ))}
    </div>
  );
}

function FileName({ path }: { path: string }) {
  const cut = path.lastIndexOf("/", path.length - 2) + 1;
  const Icon = path.endsWith("/") ? Folder : File;
  return (
    <>
      <Icon className="size-3.5 shrink-0 text-muted" />
      <span className="truncate font-medium">{path.slice(cut)}</span>
      <span className="min-w-0 flex-1 truncate text-muted">{path.slice(0, cut)}</span>
    </>
  );
}

function SubagentName({ name, description }: SlashCommand) {
  return (
    <>
      <Bot className="size-3.5 shrink-0 text-muted" />
      <span className="shrink-0 font-medium">{name}</span>
      <span className="min-w-0 flex-1 truncate text-muted">{description}</span>
    </>
  );
}

/** A subagent is found by any word of its name, so `@expl` finds `agent-Explore`. */
function isStartOf(typed: string, name: string): boolean {
  return typed !== "" && `-${name.toLowerCase()}`.includes(`-${typed}`);
}

function CommandName({ name, hint, description }: SlashCommand) {
  return (
    <span className="flex min-w-0 flex-1 gap-x-3 max-sm:flex-col">
      <span className="truncate font-medium sm:w-48 sm:shrink-0">
        /{name} <span className="font-normal text-muted">{hint}</span>
      </span>
      <span className="truncate text-muted max-sm:text-xs">{description}</span>
    </span>
  );
}

function matching(commands: SlashCommand[], query: string): SlashCommand[] {
  const place = ({ name }: SlashCommand) => name.toLowerCase().indexOf(query);
  return commands
    .filter((command) => place(command) >= 0)
    .sort((a, b) => place(a) - place(b) || a.name.localeCompare(b.name));
}
