let isMusl: boolean | undefined;

/** Returns how the name of an npm package with this machine's binaries ends, such as `darwin-arm64`. */
export function nativePackageEnding(): string {
  isMusl ??= process.platform === "linux" && !hasGlibc();
  return `${process.platform}-${process.arch}${isMusl ? "-musl" : ""}`;
}

function hasGlibc(): boolean {
  // A report blocks, and would look up the name of every socket's peer.
  Object.assign(process.report, { excludeNetwork: true });
  const { header } = process.report.getReport() as { header?: { glibcVersionRuntime?: string } };
  return Boolean(header?.glibcVersionRuntime);
}
