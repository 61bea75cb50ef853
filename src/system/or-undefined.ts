/** Returns nothing where `read` throws. A process or its files may go at any moment, or be another user's. */
export function orUndefined<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
