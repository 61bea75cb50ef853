import type { Attachment } from "./attachment.ts";

/** The host writes this to a preview's stream as JSON, whenever it changes. Every other chunk is a whole JPEG frame. */
export type PreviewState = {
  /** This is empty until a page has been opened. */
  url: string;
  isLoading: boolean;
  canGoBack: boolean;
  /** A text field of the page has the focus. */
  isTyping: boolean;
  /** This counts the different console errors and failed requests since the page loaded. */
  problems: number;
  dialog?: { kind: "alert" | "confirm" | "prompt"; message: string; initial: string };
  /** This says what the browser has just declined to do. */
  notice?: string;
};

/** `details` follows the person's comment in the prompt, and has the page's own text quoted. */
export type PickedElement = { label: string; details: string; picture: Attachment };

export function isFrame(chunk: Uint8Array): boolean {
  return chunk[0] === 0xff;
}

/** Returns the http or https address that a person means by this text, which may be only a port. */
export function webAddress(typed: string): string | undefined {
  const text = typed.trim().replace(/^:?(?=\d{1,5}(\/|$))/, "localhost:");
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+([/?#]|$))/i.test(text);
  const address = hasScheme ? text : `http://${text}`;
  if (text.startsWith("/") || !URL.canParse(address)) return undefined;
  const url = new URL(address);
  // A server prints the address that it is bound to, and browsers refuse to open that one.
  if (url.hostname === "0.0.0.0" || url.hostname === "[::]") url.hostname = "localhost";
  return /^https?:$/.test(url.protocol) ? url.href : undefined;
}

export const NOT_A_WEB_ADDRESS = "The preview opens only http and https addresses.";
