import { createContext, type MouseEvent, type ReactNode, use } from "react";
import { type FileReference, parseFileReference } from "./file-reference.ts";

/** This is absent outside a chat, and for a role that may not view files. */
export const FileOpener = createContext<{ cwd: string; open(file: FileReference): void } | undefined>(undefined);

/** This opens the Preview tab. It is absent outside a chat, on the host's own machine, and for a role that may not preview. */
export const PreviewOpener = createContext<((url: string) => void) | undefined>(undefined);

const ON_HOST = /^https?:\/\/(([\w-]+\.)*localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])(:\d+)?([/?#]|$)/i;

const InLink = createContext(false);

export function isWebAddress(address: string): boolean {
  return /^(https?:\/\/|mailto:)/i.test(address);
}

/** Leads to the web or to a file in the chat's folder. With any other address, it is only its text. */
export function TextLink({ href = "", children }: { href?: string; children?: ReactNode }) {
  const opener = use(FileOpener);
  const openPreview = use(PreviewOpener);
  if (isWebAddress(href)) {
    const preview = (event: MouseEvent) => {
      // With a modifier it stays an ordinary link, for a port that is forwarded to this computer.
      if (!openPreview || !ON_HOST.test(href) || event.metaKey || event.ctrlKey) return;
      event.preventDefault();
      openPreview(href);
    };
    return (
      <a href={href} title={href} target="_blank" rel="noopener noreferrer" onClick={preview}>
        <InLink value>{children}</InLink>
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

/** Agents often give a server's address as code, and it should open all the same. */
export function InlineCode({ children }: { children?: ReactNode }) {
  const code = <code>{children}</code>;
  const isAddress = typeof children === "string" && ON_HOST.test(children) && !/\s/.test(children);
  return isAddress && !use(InLink) ? <TextLink href={children}>{code}</TextLink> : code;
}
