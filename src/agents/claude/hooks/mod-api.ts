// Claude Code ships no package of types for mods. These describe the part that Reins uses.

export type ModApi = {
  process: { spawn(options: { argv: string[]; input: string }): AsyncIterable<{ stream: string; text: string }> };
  ui: { ask(question: string, options: { options?: string[]; header: string }): Promise<string> };
  prompt: { read(): Promise<{ text: string }>; fill(change: { text: string; mode: "append" }): Promise<void> };
  state: { get(key: { plugin: string; key: string }): Promise<{ value?: string }> };
  session: { usage(): Promise<{ cost?: { usd: number } }> };
  clock: { every(ms: number, run: () => void): void };
  fs: { write(file: string, text: string): Promise<void> };
};

/** The events that the mod handles have these fields among them. */
type ModEvent = { value?: string; tool_name?: string; cost?: { usd: number } };
type ModResult = { decision?: unknown; ask?: string };
type Handler = ($: ModApi, event: ModEvent, next: (event: ModEvent) => Promise<ModResult>) => Promise<ModResult>;
type Registration = { catch(fallback: () => ModResult): void };

export type On = {
  (event: string, handler: Handler): Registration;
  (event: string, filter: object, handler: Handler): Registration;
};

/** `writeMod` declares these ahead of the mod's code. */
export type ModSettings = {
  hookCommand: string[];
  hasDraft: boolean;
  notes: Record<"changed" | "left" | "paste" | "cost", string>;
  /** This pattern finds a placeholder in the prompt box. */
  foldedPaste: string;
  roles: { standIn: string; draft: string };
  /** This field marks a request that the mod passes down. */
  passedDown: string;
};
