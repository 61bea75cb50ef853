import { build } from "vite";

const FORMATS = { script: "cjs", module: "es" };

/**
 * `import text from "./hook.ts?script"` gives that file and all that it imports as the text of one CommonJS script, and
 * `?module` as one ES module. Another process runs the text, so it needs no file that an upgrade could remove.
 */
export function standaloneScripts() {
  return {
    name: "standalone-scripts",
    enforce: "pre",
    load: {
      filter: { id: /\.ts\?(script|module)$/ },
      async handler(id) {
        const [file = "", kind] = id.split("?");
        const { output } = await build({
          configFile: false,
          publicDir: false,
          logLevel: "error",
          build: {
            ssr: file,
            write: false,
            target: "node20.19",
            rolldownOptions: {
              treeshake: { moduleSideEffects: false },
              experimental: { attachDebugInfo: "none" },
              output: { format: FORMATS[kind], comments: false },
            },
          },
        });
        for (const source of output[0].moduleIds) if (!source.startsWith("\0")) this.addWatchFile(source);
        return `export default ${JSON.stringify(output[0].code)};`;
      },
    },
  };
}
