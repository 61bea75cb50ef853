import { createJSONRPCErrorResponse, JSONRPCErrorCode, JSONRPCServer } from "json-rpc-2.0";
import type { Logger } from "pino";
import { type ZodError, ZodString } from "zod";
import { METHODS, type MethodName } from "../../protocol/methods.ts";
import { Multiplexer } from "../../protocol/multiplexer.ts";
import { messageOf, REFUSAL_CODE, Refusal } from "../../protocol/refusal.ts";
import type { Actor } from "../../protocol/request.ts";
import type { Stream } from "../../protocol/stream.ts";
import { STABLE_METHODS, STABLE_WIRE_VERSION, type Wire } from "../../protocol/wire.ts";
import type { Chats } from "../chats/chats.ts";
import type { Devices } from "../devices/devices.ts";
import { mayReadJobOutput, withoutJobOutput } from "../jobs/job-output.ts";
import { Caller } from "./caller.ts";
import type { HandlerParams, Handlers } from "./handler.ts";
import { SendBuffer } from "./send-buffer.ts";

/** These errors come from files other than the journal, such as the settings and a fork's transcript. */
const NO_ROOM_CODES = ["ENOSPC", "EDQUOT", "EFBIG"];
const NO_ROOM = new Refusal("unavailable", "The host's disk is full. Free some space on it, then try again.");

const CONNECTION_ENDED = new Refusal("unavailable", "The connection has ended.");

type Connection = { caller: Caller; streams: Multiplexer };

/** Returns what both listeners hand their connections to: the method table, validated and guarded. */
export function serveMethods(
  handlers: Handlers,
  chats: Chats,
  devices: Devices,
  log: Logger,
): (wire: Wire, actor: Actor) => void {
  const server = new JSONRPCServer<Connection>({
    errorListener: (_message, error) => {
      if (!(error instanceof Refusal)) log.error({ err: error }, "A method failed");
    },
  });
  server.mapErrorToJSONRPCErrorResponse = (id, error) => {
    const refusal = NO_ROOM_CODES.includes(error?.code) ? NO_ROOM : error;
    return refusal instanceof Refusal
      ? createJSONRPCErrorResponse(id, REFUSAL_CODE, refusal.message, { reason: refusal.reason })
      : createJSONRPCErrorResponse(id, JSONRPCErrorCode.InternalError, `The host failed: ${messageOf(error)}`);
  };
  for (const name of Object.keys(METHODS) as MethodName[]) {
    server.addMethod(name, (params, connection) => call(handlers, chats, name, params, connection));
  }

  return (wire, admitted) => {
    let isCut = false;
    const streams = new Multiplexer(wire);
    const cut = () => {
      isCut = true;
      caller.leave();
      streams.close(CONNECTION_ENDED);
      // A device that has revoked or changed itself is still told that it worked.
      setImmediate(() => wire.close());
    };
    const visit = admitted.deviceId === undefined ? undefined : devices.enter(admitted.deviceId, cut);
    if (admitted.kind === "device" && !visit) return wire.close();
    const actor = visit ? { ...admitted, name: visit.name, role: visit.role } : admitted;
    const sendBuffer = new SendBuffer(wire, mayReadJobOutput(actor) ? undefined : withoutJobOutput);
    const caller = new Caller(actor, (method, params) => sendBuffer.notify(method, params));
    const reply = async (message: string) => {
      try {
        const response = await server.receiveJSON(message, { caller, streams });
        if (response) sendBuffer.reply(response);
      } catch {
        sendBuffer.reply(
          createJSONRPCErrorResponse(null, JSONRPCErrorCode.InvalidRequest, "That is not a JSON-RPC 2.0 request."),
        );
      }
    };
    wire.listen({
      message: (message) => void (isCut || reply(message)),
      packet: (packet) => streams.receive(packet),
      closed: () => {
        caller.leave();
        streams.close(CONNECTION_ENDED);
        visit?.leave();
      },
    });
  };
}

function call<Name extends MethodName>(
  handlers: Handlers,
  chats: Chats,
  name: Name,
  sent: unknown,
  { caller, streams }: Connection,
) {
  const { access, params: schema } = METHODS[name];
  if (caller.actor.kind !== "device" && !caller.wire && name !== "host/hello") {
    throw new Refusal("forbidden", "Call host/hello first, so that the host knows who is calling.");
  }
  if (caller.wire === STABLE_WIRE_VERSION && !STABLE_METHODS.includes(name)) {
    throw new Refusal("unavailable", "The host is another release of Reins. Upgrade this command line.");
  }
  caller.requireAccess(access);
  const parsed = schema.safeParse(sent ?? {});
  if (!parsed.success) throw new Refusal("invalid", describeIssue(parsed.error));
  const params: Record<string, unknown> = parsed.data;
  if ("chat" in schema.shape && typeof params.chat === "string") {
    if (access === "drive") caller.requireMayDrive(chats.get(params.chat));
    // An optional `chat` stays an id, as `HandlerParams` says.
    if (schema.shape.chat instanceof ZodString) params.chat = chats.get(params.chat);
  }
  const handle = (given: object) => handlers[name](given as HandlerParams<Name>, caller);
  if (typeof params.stream !== "number") return handle(params);
  return withStream(streams.open(params.stream), (stream) => handle({ ...params, stream }));
}

async function withStream(stream: Stream, handle: (stream: Stream) => unknown): Promise<unknown> {
  try {
    return await handle(stream);
  } catch (error) {
    stream.close();
    throw error;
  }
}

/** The table's own messages are whole sentences. Zod's need the field's name. */
function describeIssue({ issues: [issue] }: ZodError): string {
  const message = issue?.message ?? "Invalid parameters";
  return message.endsWith(".") || !issue?.path.length ? message : `${issue.path.join(".")}: ${message}`;
}
