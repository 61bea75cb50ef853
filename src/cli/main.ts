import { CommanderError } from "commander";
import { messageOf, Refusal } from "../protocol/refusal.ts";
import { withCommand } from "./command-line.ts";
import { leaveNpmScript } from "./npm-script.ts";
import { EXIT, warn } from "./output.ts";
import { program } from "./program.ts";

leaveNpmScript();

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` has all that it wants.
  if (error.code === "EPIPE") return;
  warn(`The output could not be written: ${error.message}`);
  process.exitCode = EXIT.failed;
});
process.stderr.on("error", () => {});

// The process is left to end by itself, because `process.exit` would cut long output short.
program.parseAsync(withCommand(process.argv.slice(2)), { from: "user" }).catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage;
    return;
  }
  warn(messageOf(error));
  process.exitCode = error instanceof Refusal && error.reason === "invalid" ? EXIT.usage : EXIT.failed;
});
