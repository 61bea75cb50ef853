import type { Fields } from "./fields.ts";

/** Returns no fields for a file that is not valid TOML. The agent reports that itself. */
export async function parseToml(text: string): Promise<Fields> {
  const { parse } = await import("smol-toml");
  try {
    return parse(text.replace(/^\uFEFF/, ""), { integersAsBigInt: "asNeeded" });
  } catch {
    return {};
  }
}
