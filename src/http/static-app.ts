// This uses plain `node:http`, because a framework of `Request` and `Response` would add a third to the host's start.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import type { IncomingMessage, OutgoingHttpHeaders, RequestListener } from "node:http";
import { extname, join } from "node:path";
import { contentPolicy, SCRIPT_HASHES } from "../protocol/content-policy.ts";

export type Reply = { status: number; body: string | Buffer; headers?: OutgoingHttpHeaders };

/** Strict-Transport-Security is for whoever terminates TLS to decide. */
const HEADERS = {
  "Cache-Control": "no-cache",
  ...policyHeader([]),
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
  ".txt": "text/plain; charset=utf-8",
  ".webmanifest": "application/manifest+json",
};

/** The build writes these beside each file. */
const PACKED = { br: ".br", gzip: ".gz" };

/** Only these names are looked up. They have no way to leave the folder. */
const FILE = /^\/(assets\/)?[\w-][\w.-]*$/;

const PAGE = "/index.html";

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
    const name = /^\/assets\/|\.\w+$/.test(path) ? path : PAGE;
    const file = FILE.test(name) && (await fileReply(webRoot, name, request.headers["accept-encoding"]));
    if (file && name === PAGE) return pageReply(webRoot, file, request.headers["if-none-match"]);
    return file || (existsSync(webRoot) ? NOT_FOUND : { status: 503, body: "The app has not been built." });
  }

  return (request, response) =>
    replyTo(request)
      .then(({ status, body, headers }) => {
        response.writeHead(status, { ...HEADERS, ...headers, "Content-Length": Buffer.byteLength(body) }).end(body);
      })
      .catch(() => response.destroy());
}

/** The page holds the styles and the code that connects, so a browser that has it is not sent it again. */
async function pageReply(webRoot: string, page: Reply, known?: string): Promise<Reply> {
  const hashes = await readFile(join(webRoot, SCRIPT_HASHES), "utf8").catch(() => "");
  const ETag = `"${createHash("sha256").update(page.body).digest("base64url")}"`;
  const headers = { ...page.headers, ...policyHeader([hashes]), ETag };
  // Node sends no body with a 304.
  return { status: known === ETag ? 304 : 200, body: page.body, headers };
}

function policyHeader(scriptHashes: string[]) {
  return { "Content-Security-Policy": `${contentPolicy(scriptHashes)}; frame-ancestors 'none'` };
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
