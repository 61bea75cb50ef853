// This hook judges a call by the `Guard` on its command line.
import { readFileSync } from "node:fs";
import { judge } from "../guard.ts";

const [guard = ""] = process.argv.slice(1);
console.log(JSON.stringify(judge(JSON.parse(guard), JSON.parse(readFileSync(0, "utf8")))));
