/** Bare `reins` is `reins start`. Commander's own default command would take a misspelt one for an argument. */
export function withCommand(args: string[]): string[] {
  // `--host` belongs to a command, but reads well ahead of it.
  const at = args.findIndex((arg, index) => !/^--(json$|host(=|$))/.test(arg) && args[index - 1] !== "--host");
  const named = args.slice(0, at).some((arg) => arg.startsWith("--host")) ? args[at] : undefined;
  if (named && !named.startsWith("-")) return [named, ...args.toSpliced(at, 1)];
  const first = args.find((arg) => arg !== "--json");
  const isBare = first === undefined || (first.startsWith("-") && !["-h", "--help", "-V", "--version"].includes(first));
  return isBare ? ["start", ...args] : args;
}
