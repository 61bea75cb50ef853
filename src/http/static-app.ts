// This uses plain `node:http`, because a framework of `Request` and `Response` would add a third to the host's start.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import type { IncomingMessage, OutgoingHttpHeaders, RequestListener } from "node:http";
import { extname, join } from "node:path";
import { CONTENT_POLICY, policyText } from "../protocol/content-policy.ts";

export type Reply = { status: number; body: string | Buffer; headers?: OutgoingHttpHeaders };

/** Strict-Transport-Security is for whoever terminates TLS to decide. */
const HEADERS = {
  "Cache-Control": "no-cache",
  "Content-Security-Policy": policyText({ ...CONTENT_POLICY, "frame-ancestors": ["'none'"] }),
  "Content-Type": "text/plain; charset=utf-8",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Origin-Agent-Cluster": "?1",
  "Referrer-Policy": "no-referrer",
  Vary: "Accept-Encoding",
  "X-Content-Type-Options": "nosniff",
  "X-DNS-Prefetch-Control": "off",
  "X-Frame-Options": "DENY",
};

const TYPES: Record<string, string> = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".webmanifest": "application/manifest+json",
};

/** The build writes these beside each file. */
const PACKED = { br: ".br", gzip: ".gz" };

/** Only these names are looked up. They have no way to leave the folder. */
const FILE = /^\/(assets\/)?[\w-][\w.-]*$/;

const NOT_FOUND: Reply = { status: 404, body: "Not found." };

/** Serves the app's files and nothing else: all data goes through the channel. `first` may answer instead. */
export function staticApp(
  webRoot: string,
  first?: (request: IncomingMessage, path: string) => Reply | undefined,
): RequestListener {
  async function replyTo(request: IncomingMessage): Promise<Reply> {
    const [path = ""] = (request.url ?? "").split("?");
    const own = first?.(request, path);
    if (own) return own;
    if (request.method !== "GET" && request.method !== "HEAD") return NOT_FOUND;
    // A missing file must not get the page in its place.
    const name = /^\/assets\/|\.\w+$/.test(path) ? path : "/index.html";
    const file = FILE.test(name) && (await fileReply(webRoot, name, request.headers["accept-encoding"]));
    return file || (existsSync(webRoot) ? NOT_FOUND : { status: 503, body: "The app has not been built." });
  }

  return (request, response) =>
    replyTo(request)
      .then(({ status, body, headers }) => {
        response.writeHead(status, { ...HEADERS, ...headers, "Content-Length": Buffer.byteLength(body) }).end(body);
      })
      .catch(() => response.destroy());
}

async function fileReply(webRoot: string, name: string, accepted: string | string[] = ""): Promise<Reply | undefined> {
  const encodings = String(accepted).split(/\s*,\s*/);
  const forms = Object.entries(PACKED).filter(([encoding]) => encodings.includes(encoding));
  for (const [encoding, suffix] of [...forms, ["", ""]]) {
    const body = await readFile(join(webRoot, name + suffix)).catch(() => undefined);
    if (!body) continue;
    const headers = {
      "Content-Type": TYPES[extname(name)] ?? "application/octet-stream",
      ...(encoding && { "Content-Encoding": encoding }),
      ...(name.startsWith("/assets/") && { "Cache-Control": "public, max-age=31536000, immutable" }),
    };
    return { status: 200, body, headers };
  }
  return undefined;
}
