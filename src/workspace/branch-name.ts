const MOST_WORDS = 5;
const MOST_CHARS = 40;
const FILLERS = new Set(
  "a an and at be can could for i in is it let lets me my of on our please so that the this to we with would you".split(
    " ",
  ),
);

/** A branch's name gets pushed, so an address or anything as long as a key stays out of it. */
const PRIVATE = /\S+(:\/\/|@|=)\S+|(?=[\w-]*\d)[\w-]{20,}/g;

/** Returns the first telling words of a task, joined by dashes. The result is empty if it has none. */
export function slugOf(task: string): string {
  const text = task.trim().slice(0, 1_000).normalize().toLowerCase().replace(PRIVATE, " ").replace(/['’]/g, "");
  const words = (text.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? []).filter((word) => !FILLERS.has(word));
  const [first = "", ...rest] = words.slice(0, MOST_WORDS);
  let slug = [...first].slice(0, MOST_CHARS).join("");
  for (const word of rest) {
    if (slug.length + word.length >= MOST_CHARS) break;
    slug += `-${word}`;
  }
  return slug;
}

/** Returns a name under `reins/` that git can make beside those that are `taken`. */
export function freeBranchName(slug: string, taken: string[]): string {
  // Many file systems ignore case, and a ref can't be both a branch and a folder of branches.
  const names = taken.map((name) => name.toLowerCase());
  const wanted = names.includes("reins") ? `reins-${slug}` : `reins/${slug}`;
  const used = new Set(
    names.flatMap((name) => [name, ...name.split("/").map((_, at, all) => all.slice(0, at).join("/"))]),
  );
  let name = wanted;
  for (let number = 2; used.has(name); number++) name = `${wanted}-${number}`;
  return name;
}
