import { createReadStream } from "node:fs";
import { LIMITS, promptProblem } from "../protocol/limits.ts";
import { messageOf, Refusal } from "../protocol/refusal.ts";

const TOO_LONG = "The prompt is over the limit of 1 MB. Save it as a file and mention the file.";

/** Returns the prompt as given, or standard input for `-`. */
export async function readPrompt(argument: string): Promise<string> {
  const prompt = argument === "-" ? await readAll(process.stdin, "The prompt on standard input", TOO_LONG) : argument;
  const problem = promptProblem(prompt);
  if (problem) throw new Refusal("limit", problem);
  return prompt;
}

/** Reads an edited plan from a file, or from standard input for `-`. */
export async function readPlanText(file: string): Promise<string> {
  const tooLong = "The plan is over the limit of 1 MB.";
  const text = await readAll(file === "-" ? process.stdin : createReadStream(file), "The plan", tooLong).catch(
    (error) => {
      throw error instanceof Refusal ? error : new Refusal("invalid", `The plan can't be read: ${messageOf(error)}`);
    },
  );
  if (promptProblem(text)) throw new Refusal("limit", tooLong);
  return text;
}

async function readAll(stream: AsyncIterable<Buffer>, subject: string, tooLong: string): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    bytes += chunk.length;
    // It may never end.
    if (bytes > LIMITS.messageBytes) throw new Refusal("limit", tooLong);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new Refusal("invalid", `${subject} is not UTF-8 text. Save it as UTF-8.`);
  }
}
