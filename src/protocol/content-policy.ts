const SELF = "'self'";
const NONE = "'none'";
/** This is the hash of `src/web/first-script.js` as it stands in the page. The build says when it has changed. */
export const FIRST_SCRIPT = "'sha256-WCUalDJRBtZEczl7GaOHb7AzTTfMy2Rs5EYwfPpLfXc='";

/** The app's content security policy is also in the page itself, so that it holds on any server. */
export const CONTENT_POLICY = {
  "default-src": [SELF],
  "script-src": [SELF, FIRST_SCRIPT],
  // One app talks to several hosts and relays. Only a script can open a WebSocket, and no text becomes one.
  "connect-src": [SELF, "ws:", "wss:"],
  // Highlighted code and popups are styled inline. A style can fetch nothing under the other rules.
  "style-src": [SELF, "'unsafe-inline'"],
  "img-src": [SELF, "blob:", "data:"],
  "object-src": [NONE],
  "frame-src": [NONE],
  "base-uri": [NONE],
  "form-action": [NONE],
};

export function policyText(policy: Record<string, string[]>): string {
  return Object.entries(policy)
    .map(([directive, sources]) => [directive, ...sources].join(" "))
    .join("; ");
}
