const SELF = "'self'";
const NONE = "'none'";

/** The app's content security policy is also in the page itself, so that it holds on any server. */
export const CONTENT_POLICY = {
  "default-src": [SELF],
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
