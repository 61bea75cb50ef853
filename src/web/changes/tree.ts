export type TreeNode<File> = { name: string; file: File } | { name: string; children: TreeNode<File>[] };

/** Puts folders before files, and joins a folder with the only folder in it, as in `src/web`. */
export function treeOf<File extends { path: string }>(files: File[], start = 0): TreeNode<File>[] {
  const folders = new Map<string, File[]>();
  const leaves: TreeNode<File>[] = [];
  for (const file of files) {
    const slash = file.path.indexOf("/", start);
    const name = file.path.slice(start, slash < 0 ? undefined : slash);
    if (slash < 0) leaves.push({ name, file });
    else if (!folders.get(name)?.push(file)) folders.set(name, [file]);
  }
  const branches = [...folders].map(([name, inside]) => {
    const children = treeOf(inside, start + name.length + 1);
    const [only, other] = children;
    return only && !other && "children" in only ? { ...only, name: `${name}/${only.name}` } : { name, children };
  });
  return [...branches, ...leaves];
}

/** Returns a path from the workspace's root as it is from the folder `prefix`, which ends with a slash or is empty. */
export function fromFolder(prefix: string, path: string): string {
  return path.startsWith(prefix) ? path.slice(prefix.length) : `../${fromFolder(prefix.replace(/[^/]*\/$/, ""), path)}`;
}
