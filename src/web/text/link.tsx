import { createContext, type ReactNode, use } from "react";
import { type FileReference, parseFileReference } from "./file-reference.ts";

/** This is absent outside a chat, and for a role that may not view files. */
export const FileOpener = createContext<{ cwd: string; open(file: FileReference): void } | undefined>(undefined);

export function isWebAddress(address: string): boolean {
  return /^(https?:\/\/|mailto:)/i.test(address);
}

/** Leads to the web or to a file in the chat's folder. With any other address, it is only its text. */
export function TextLink({ href = "", children }: { href?: string; children?: ReactNode }) {
  const opener = use(FileOpener);
  if (isWebAddress(href)) {
    return (
      <a href={href} title={href} target="_blank" rel="noopener noreferrer">
        {children}
      </a>
    );
  }
  const file = opener && parseFileReference(href, opener.cwd);
  if (!file) return children;
  return (
    // biome-ignore lint/a11y/useValidAnchor: a button can't wrap across lines, and a file has no address of its own.
    <a
      href="#file"
      title={`Open ${file.path || "the folder"}${file.line ? ` at line ${file.line}` : ""}`}
      onClick={(event) => {
        event.preventDefault();
        opener.open(file);
      }}
    >
      {children}
    </a>
  );
}
