/** The same error, with where it happened in front of its message. */
export function inContext(context: string, cause: unknown): Error {
  return new Error(`${context}: ${(cause as Error).message}`, { cause });
}

export function withContext<T>(context: string, action: () => T): T {
  try {
    return action();
  } catch (cause) {
    throw inContext(context, cause);
  }
}
