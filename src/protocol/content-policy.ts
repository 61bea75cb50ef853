const SELF = "'self'";
const NONE = "'none'";

/** The build lists the hashes of the page's inline scripts in this file, beside the page. */
export const SCRIPT_HASHES = "script-hashes.txt";

/** Returns the app's content security policy. It is also in the page itself, so that it holds on any server. */
export function contentPolicy(scriptHashes: string[]): string {
  return Object.entries({
    "default-src": [SELF],
    "script-src": [SELF, ...scriptHashes],
    // One app talks to several hosts and relays. Only a script can open a WebSocket, and no text becomes one.
    "connect-src": [SELF, "ws:", "wss:"],
    // Highlighted code and popups are styled inline. A style can fetch nothing under the other rules.
    "style-src": [SELF, "'unsafe-inline'"],
    "img-src": [SELF, "blob:", "data:"],
    "object-src": [NONE],
    "frame-src": [NONE],
    "base-uri": [NONE],
    "form-action": [NONE],
  })
    .map(([directive, sources]) => [directive, ...sources].join(" "))
    .join("; ");
}
