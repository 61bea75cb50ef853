import "./connection/start.ts";
import { createRoot } from "react-dom/client";
import { allChats } from "./connection/hosts.ts";
import { watchUnsent } from "./connection/unsent.ts";
import { PUSH_SLOT } from "./install/platform.ts";
import { keepCurrent } from "./install/updates.ts";
import { takeLink } from "./pairing/arriving-link.ts";
import { App } from "./shell/app.tsx";
import { navigate } from "./shell/route.tsx";
import { warmUpMarkdown } from "./text/markdown.tsx";

takeLink();
addEventListener("hashchange", takeLink);
watchUnsent();
if (import.meta.env.PROD) keepCurrent();
if (localStorage.getItem(PUSH_SLOT)) import("./install/notifications.ts").catch(() => {});
// A notification was tapped while this page was open.
navigator.serviceWorker?.addEventListener("message", ({ data }) => navigate(data.open));

const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
if (location.pathname.startsWith("/chat/")) setTimeout(() => allChats.get().length || warmUpMarkdown());
