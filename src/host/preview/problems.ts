import type { Protocol } from "devtools-protocol";
import type { Session } from "./devtools.ts";

const MOST = 30;
const CHARS = 1_500;

/** Keeps a page's first console errors, uncaught exceptions and failed requests, each once. */
export function collectProblems(page: Session, onChange: () => void): Set<string> {
  const problems = new Set<string>();
  function add(text: string, place?: string): void {
    if (problems.size >= MOST) return;
    problems.add([text.slice(0, CHARS), place?.slice(0, 300)].filter(Boolean).join("\n    at "));
    onChange();
  }
  page.on("Runtime.consoleAPICalled", ({ type, args, stackTrace }) => {
    const [caller] = stackTrace?.callFrames ?? [];
    if (type !== "error" && type !== "assert") return;
    add(`Console error: ${args.map(textOf).join(" ")}`, caller?.url && `${caller.url}:${caller.lineNumber + 1}`);
  });
  page.on("Runtime.exceptionThrown", ({ exceptionDetails: { text, exception } }) =>
    add(exception ? `${text} ${textOf(exception)}` : text),
  );
  page.on("Log.entryAdded", ({ entry: { level, text, url } }) => {
    // Chrome asks for an icon by itself.
    if (level === "error" && !url?.endsWith("/favicon.ico")) add(text, url);
  });
  return problems;
}

function textOf({ value, description, preview, subtype, type }: Protocol.Runtime.RemoteObject): string {
  if (!preview || subtype === "error") return description ?? (value === undefined ? type : String(value));
  return `{ ${preview.properties.map((property) => `${property.name}: ${property.value}`).join(", ")} }`;
}
