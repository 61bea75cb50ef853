/** Returns the links that desktop editors register. The browser asks before it opens one. */
export function editorLinks(file: string, line?: number): { name: string; url: string }[] {
  const segments = file.replace(/^\//, "").split(file.startsWith("/") ? "/" : /[\\/]/);
  const place = `file/${segments.map(encodeURIComponent).join("/")}${line ? `:${line}` : ""}`;
  return [
    { name: "VS Code", url: `vscode://${place}` },
    { name: "Cursor", url: `cursor://${place}` },
    { name: "Zed", url: `zed://${place}` },
  ];
}

/** `path` starts at the folder and has slashes, whatever the host's system. */
export function fullPath(folder: string, path: string): string {
  if (!path || path.startsWith("/")) return path || folder;
  return [folder.replace(/[\\/]$/, ""), ...path.split("/")].join(folder.startsWith("/") ? "/" : "\\");
}
