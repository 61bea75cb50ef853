/** What a shell command's text says about the files that it changes. Paths are absolute, and may hold `*` and `?`. */
export type ShellWrites = {
  /** The files and folders that it rewrites, before it runs any program that is not known here. */
  targets: string[];
  /** The files and folders that it removes or moves away by then. */
  removals: string[];
  /** The files that it may rewrite or leave as they are: a formatter's, and those that it writes on a condition. */
  possible: string[];
  /** The command puts content here that it got elsewhere. Only a move has a `from`. */
  arrivals: { from?: string; to: string }[];
  /** It has git bring content into the working tree. */
  usesGit: boolean;
  /** It runs only known tools, which as a rule leave nobody the time to save a file. */
  isBrief: boolean;
  /** All the files that it says it writes, also where that proves nothing. */
  named: string[];
  /** Which files it can change at all. */
  reach: "none" | "named" | "any";
};

/** `follows` is the operator that joins it to the command before. */
type SimpleCommand = { words: string[]; outputs: string[]; follows: string; isOpaque: boolean };

const PRINTERS = /^(echo|printf|seq|date|true|:)$/;
const READERS = /^(cat|ls|pwd|head|wc|grep|diff|sed|test|\[|mkdir|rmdir|touch)$/;
const HARMLESS = /^(cat|ls|pwd|head|wc|grep|diff|test|\[|cd)$/;
const CONDITIONS = /^(test|\[|grep|diff|ls)$/;
const WRITERS = /^(chmod|truncate|black|rustfmt)$/;
const FORMATTERS = /^(prettier|biome|eslint|ruff|gofmt|black|rustfmt)$/;
const COPIERS = /^(cp|install|ln|rsync|scp)$/;
/** These tools rewrite the files that they are given only with such an option. */
const IN_PLACE = new Map([
  ["sed", /^(-[Ernsz]*i|--in-place)/],
  ["perl", /^-[0-9lnpw]*i/],
  ["prettier", /^(-w|--write)$/],
  ["biome", /^--(write|fix)$/],
  ["eslint", /^--fix$/],
  ["ruff", /^(format|--fix)$/],
  ["gofmt", /^-w$/],
]);
const GIT_BRIEF = /^(status|diff|log|add|rev-parse|ls-files)$/;
const GIT_SLOW = /^(commit|push|fetch|branch|tag)$/;

const HERE_DOCUMENT = /<<-?[ \t]*(['"]?)(\w+)\1(.*)\n((?:.*\n)*?)\t*\2(?=\n|$)/g;
const TOKEN =
  /#.*|\d?>&[\d-]|[\d&]?>[>|]?|&&|\|\||[;|&\n()<]|(?:'[^']*'|"(?:\\[\s\S]|[^"\\])*"|\\[\s\S]|[^\s;|&()<>])+/g;
const QUOTED = /'([^']*)'|"((?:\\[\s\S]|[^"\\])*)"|\\([\s\S])/g;

/** Reads only the plainest shell. Whatever it does not understand gives no evidence. */
export function shellWrites(script: string, folder: string): ShellWrites {
  const writes: ShellWrites = {
    targets: [],
    removals: [],
    possible: [],
    arrivals: [],
    usesGit: false,
    isBrief: true,
    named: [],
    reach: "none",
  };
  let cwd = folder;
  let isLiteral = false;
  let isConditional = false;
  const at = (name: string) => resolve(cwd, name);
  for (const { words, outputs, follows, isOpaque } of simpleCommands(script)) {
    const isGit = words[0] === "git";
    const [program = ":", ...args] = words.slice(isGit || words[0] === "npx" ? 1 : 0);
    const names = args.filter((arg) => arg && !arg.startsWith("-"));
    const written = program === "tee" ? [...outputs, ...names] : outputs;
    const removesOrMoves = program === "rm" || program === "mv";
    const rewrites = isGit
      ? removesOrMoves
      : removesOrMoves || WRITERS.test(program) || args.some((arg) => IN_PLACE.get(program)?.test(arg));
    const isKnown = isGit
      ? GIT_BRIEF.test(program)
      : PRINTERS.test(program) || READERS.test(program) || program === "cd" || program === "tee";
    const passesOn = program === "tee" || (program === "cat" && !names.length);
    isLiteral = !isOpaque && (PRINTERS.test(program) || (passesOn && (isLiteral || follows !== "|")));
    isConditional = follows === "||" || (isConditional && (follows === "&&" || follows === "|"));
    const targets = isConditional ? writes.possible : writes.targets;
    isConditional ||= CONDITIONS.test(program);

    writes.isBrief &&= !isOpaque && (rewrites || isKnown);
    writes.usesGit ||= isGit ? !(rewrites || isKnown || GIT_SLOW.test(program)) : words.includes("git") && !isLiteral;
    const named = [...written, ...(program === "touch" || (writes.isBrief && rewrites) ? names : [])];
    writes.named.push(...named.map(at).filter((name) => name !== "/dev/null"));
    if (!writes.isBrief || isGit || words[0] === "npx" || FORMATTERS.test(program) || program === "perl")
      writes.reach = "any";
    else if (writes.reach === "none" && (writes.named.length || !(PRINTERS.test(program) || HARMLESS.test(program))))
      writes.reach = "named";
    if (program === "cd") cwd = at(names[0] ?? "/");
    if (writes.isBrief && isLiteral) targets.push(...written.map(at));
    if (writes.isBrief && rewrites) {
      const files = names.map(at);
      if (program === "mv") targets.push(...files.splice(-1));
      (removesOrMoves ? writes.removals : FORMATTERS.test(program) ? writes.possible : targets).push(...files);
    }
    if (!isLiteral) writes.arrivals.push(...written.map((name) => ({ to: at(name) })));
    const to = at(names.at(-1) ?? ".");
    if (program === "mv") writes.arrivals.push(...names.slice(0, -1).map((name) => ({ from: at(name), to })));
    if (COPIERS.test(program)) writes.arrivals.push({ to });
  }
  return writes;
}

/** Returns the rest of `file` after the name that covers it: "" for the file itself, or "/…" below a folder. */
export function below(name: string, file: string): string | undefined {
  const [wanted, parts] = [name.split("/"), file.split("/")];
  if (wanted.length > parts.length || !wanted.every((each, at) => matches(each, parts[at] ?? ""))) return undefined;
  return ["", ...parts.slice(wanted.length)].join("/");
}

/** Matches one part of a path, without the backtracking that a regular expression could get lost in. */
function matches(pattern: string, name: string): boolean {
  let [p, n, star, mark] = [0, 0, -1, 0];
  while (n < name.length) {
    if (pattern[p] === "*") [star, mark] = [++p, n];
    else if (pattern[p] === "?" || pattern[p] === name[n]) [p, n] = [p + 1, n + 1];
    else if (star >= 0) [p, n] = [star, ++mark];
    else return false;
  }
  return /^\**$/.test(pattern.slice(p));
}

function resolve(cwd: string, name: string): string {
  const parts: string[] = [];
  for (const part of (/^[/~]/.test(name) ? name : `${cwd}/${name}`).split("/")) {
    if (part === "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return `/${parts.join("/")}`;
}

function simpleCommands(script: string): SimpleCommand[] {
  const begin = (follows = ";"): SimpleCommand => ({ words: [], outputs: [], follows, isOpaque: false });
  const text = script.replace(HERE_DOCUMENT, (_, quote, _end, rest, body) =>
    !quote && /[$`]/.test(body) ? `$expanded ${rest}` : rest,
  );
  let command = begin();
  const commands = [command];
  let isOutput = false;
  for (const [token] of text.matchAll(TOKEN)) {
    if (/^(#|\d?>&|\\\n$)/.test(token)) continue;
    if (/^[\d&]?>/.test(token)) isOutput = true;
    else if (/^[&()<]$/.test(token)) {
      command.isOpaque = true;
      command = { ...begin(), isOpaque: true };
      commands.push(command);
    } else if (/^[;|&\n]/.test(token)) {
      // A line that ends in an operator goes on in the next one.
      command = begin(token === "\n" && !command.words.length ? command.follows : token);
      commands.push(command);
    } else {
      const expanding = token.replace(QUOTED, (_, _single, double = "") => double.replace(/\\[\s\S]/g, ""));
      command.isOpaque ||= /`|\$[\w({]/.test(expanding);
      const word = token.replace(QUOTED, (_, single, double, escaped) => single ?? double ?? escaped);
      (isOutput ? command.outputs : command.words).push(word);
      isOutput = false;
    }
  }
  return commands;
}
