// The build puts this in the page itself, so it runs before anything else has been fetched.

// A chosen theme never flashes.
function applyTheme() {
  const theme = localStorage.getItem("reins.theme") ?? "";
  document.documentElement.dataset.theme = theme;
  for (const meta of document.querySelectorAll("meta[name=theme-color]")) {
    const { scheme } = meta.dataset;
    if (theme) meta.media = theme === scheme ? "all" : "not all";
    else meta.media = `(prefers-color-scheme: ${scheme})`;
  }
}
applyTheme();
addEventListener("storage", applyTheme);

// A socket takes two round trips to open, which pass while the app loads. `connection/hosts.ts` takes them over.
window.earlySockets = {};
for (const slot of Object.keys(localStorage)) {
  const key = /^reins\.host\.([\w-]+)\.place$/.exec(slot)?.[1];
  try {
    if (key) earlySockets[key] = new WebSocket(`ws${JSON.parse(localStorage[slot]).url.slice(4)}/channel`);
  } catch {
    // The app dials again, and says what is wrong.
  }
}

// A browser is slow to format its first number and its first date. That is done while the socket opens.
if (location.pathname.startsWith("/chat/")) setTimeout(() => [0, new Date()].toLocaleString());
