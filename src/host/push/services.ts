/** These are the push services of Chrome, Chromium, Firefox, Safari and Edge. */
const KNOWN =
  /^(fcm\.googleapis\.com|jmt17\.google\.com|([\w-]+\.)+(push\.services\.mozilla\.com|push\.apple\.com|notify\.windows\.com))$/;

/**
 * Any device names its endpoint, and the host then calls it. So it has to be a browser maker's service, over https,
 * or the one origin that the person has put in the settings.
 */
export function endpointProblem(endpoint: string, ownService: string | undefined): string | undefined {
  const url = URL.canParse(endpoint) ? new URL(endpoint) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    return "That is not the address of a push service.";
  }
  if (url.origin === ownService || (url.protocol === "https:" && KNOWN.test(url.host))) return undefined;
  return `The host sends only to the push services of Chrome, Firefox, Safari and Edge. To allow this one, run \`reins config set pushService ${url.origin.replace(/[^\w.:/[\]-]/g, "?")}\` on its machine.`;
}
