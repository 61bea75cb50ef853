import type { ProjectCommands } from "../../protocol/project-commands.ts";
import { type Lines, styled } from "../output.ts";
import { suggest } from "../target.ts";
import { quoted, shellWord, splitLines } from "./text.ts";

export function commandLines({ project, commands, include, offer }: ProjectCommands): Lines {
  const accept = `${suggest("commands")} --accept ${shellWord(project)}`;
  const entry = (heading: string, lines: string[]) => (lines.length ? [styled("bold", heading), ...quoted(lines)] : []);
  if (offer) {
    return [
      "This project has no commands yet. These would suit it:",
      ...Object.entries(offer.commands).flatMap(([name, text]) => entry(name, [text])),
      ...entry("files to copy into a new worktree", offer.include),
      `To use them: ${accept}`,
    ];
  }
  return [
    !commands.length && "This project has no commands.",
    ...commands.flatMap(({ name, text, source, acceptedBy }) => {
      const facts = `${source === "file" ? "reins.json" : "kept in Reins"}, ${acceptedBy ? "accepted" : "not accepted"}`;
      return entry(`${name} (${facts})`, splitLines(text));
    }),
    ...entry("files to copy into a new worktree", include),
    commands.some(({ acceptedBy }) => !acceptedBy) && `To accept them: ${accept}`,
  ];
}
