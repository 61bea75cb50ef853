import { z } from "zod";
import type { Access } from "./access.ts";

export type Method<Params extends z.ZodType, Result> = { access: Access; params: Params; result?: Result };

export function method<Result>(access: Access) {
  return <Shape extends z.ZodRawShape>(shape: Shape): Method<z.ZodObject<Shape>, Result> => ({
    access,
    params: z.strictObject(shape),
  });
}

export const name = z.string().min(1).max(256);
export const path = z.string().min(1).max(4096);
export const count = z.number().int().nonnegative();

/** This is an id, or a unique prefix of one. Where a method requires `chat`, the dispatcher finds it and checks access. */
export const chat = name;

/** `Client.open` fills in this number. The dispatcher makes it the host's end of the stream, and closes that on a refusal. */
export const stream = count.max(2 ** 32 - 1);

/** The client chooses this. A command that is sent again with the same key does nothing more. */
export const key = name.optional();
