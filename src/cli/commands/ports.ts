import { withHost } from "../connection.ts";
import { oneLine } from "../format/text.ts";
import { print, styled } from "../output.ts";

export async function run(chat: string): Promise<void> {
  const ports = await withHost((client) => client.call("ports/list", { chat }));
  const width = Math.max(...ports.map(({ name }) => name.length));
  print(ports, () => [
    ...ports.map(({ port, name, url, pid }) => [
      `${String(port).padEnd(7)}${oneLine(name).padEnd(width + 2)}${url}`,
      styled("dim", `  pid ${pid}`),
    ]),
    !ports.length && "Nothing in this chat's workspace listens on a port.",
  ]);
}
