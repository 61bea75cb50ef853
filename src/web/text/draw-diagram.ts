import scriptUrl from "@mermaid-js/tiny/dist/mermaid.tiny.js?url";
import pLimit from "p-limit";

/** `url` holds an SVG picture, which can run no script and fetch nothing while an `img` shows it. */
export type Drawing = { url: string; width: number; height: number };

type Mermaid = {
  initialize(config: object): void;
  render(id: string, source: string): Promise<{ svg: string }>;
};

declare const mermaid: Mermaid;

/** Laying out more than this would hold the page for seconds. */
const LIMITS = { chars: 20_000, edges: 300 };

const COLOURS = {
  light: { background: "#f8f8f9", node: "#ffffff", group: "#eeeff2", edge: "#b4b6bf", line: "#63666f", ink: "#1b1c20" },
  dark: { background: "#111214", node: "#26282d", group: "#1a1b1e", edge: "#555962", line: "#9b9fa9", ink: "#e7e8eb" },
};
const SERIES = ["#6f8cf0", "#4fb57c", "#dba040", "#e0716c", "#a97fdc", "#4bb0c2"];

let script: Promise<unknown> | undefined;
const oneAtATime = pLimit(1);

/** Draws one diagram at a time, because Mermaid has one configuration for all of them. */
export function drawDiagram(source: string, dark: boolean): Promise<Drawing> {
  return oneAtATime(() => draw(source, dark));
}

async function draw(source: string, dark: boolean): Promise<Drawing> {
  if (source.length > LIMITS.chars) throw new Error("The diagram is too large.");
  script ??= loadScript();
  await script;
  // A diagram's own fills are usually pale, and light text could not be read on them.
  const config = configFor(dark && !/\bfill:|^\s*rect rgb/m.test(source));
  // A diagram's own directives can't change the keys in `secure`.
  mermaid.initialize({ ...config, secure: [...Object.keys(config), "secure", "themeCSS", "altFontFamily"] });
  const { svg } = await mermaid.render("diagram", source);
  // Mermaid writes HTML's dialect of SVG, and a picture has to be XML. A parsed document runs and loads nothing.
  const picture = new DOMParser().parseFromString(svg, "text/html").querySelector("svg");
  const { width, height } = picture?.viewBox.baseVal ?? {};
  if (!picture || !width || !height) throw new Error("The diagram is empty.");
  picture.style.background = config.themeVariables.background;
  const xml = new XMLSerializer().serializeToString(picture);
  return { url: `data:image/svg+xml,${encodeURIComponent(xml)}`, width, height };
}

function loadScript(): Promise<unknown> {
  return new Promise((onload, reject) => {
    const onerror = () => {
      script = undefined;
      reject(new Error("Mermaid could not be fetched."));
    };
    document.head.append(Object.assign(document.createElement("script"), { src: scriptUrl, onload, onerror }));
  });
}

function configFor(darkMode: boolean) {
  const { background, node, group, edge, line, ink } = COLOURS[darkMode ? "dark" : "light"];
  const fontFamily = "Inter, ui-sans-serif, system-ui, sans-serif";
  return {
    startOnLoad: false,
    securityLevel: "strict",
    suppressErrorRendering: true,
    htmlLabels: false,
    maxEdges: LIMITS.edges,
    fontFamily,
    fontSize: 14,
    flowchart: { nodeSpacing: 32, rankSpacing: 36, padding: 10 },
    sequence: { mirrorActors: false, width: 110, height: 40, actorMargin: 30 },
    gantt: { useWidth: 680 },
    theme: "base",
    themeVariables: {
      ...Object.fromEntries(SERIES.map((colour, index) => [`pie${index + 1}`, colour])),
      darkMode,
      background,
      fontFamily,
      fontSize: "14px",
      primaryColor: node,
      primaryBorderColor: edge,
      primaryTextColor: ink,
      secondaryColor: group,
      tertiaryColor: group,
      lineColor: line,
      textColor: ink,
      edgeLabelBackground: background,
      noteBkgColor: group,
      noteBorderColor: edge,
      noteTextColor: ink,
    },
  };
}
