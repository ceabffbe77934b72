/** What a check throws when the backend is at fault. */
export class Failure extends Error {}

export function messageOf(error: unknown): string {
  return (error as Partial<Error> | null)?.message ?? String(error);
}

/** Whether this is the engine's error for a kernel that the backend has not registered. */
export function isMissingKernel(error: unknown): boolean {
  return !(error instanceof Failure) && /Kernel '.*' not registered for backend/.test(messageOf(error));
}

// What JavaScript engines say when code trips over a value that nobody checked.
const ACCIDENTS =
  /is not a function|is not iterable|is not defined|cannot read propert|cannot destructure|is not an object|is undefined$|invalid (typed )?array length|offset is out of bounds|call stack|allocation failed/i;

export function isDeliberate(error: unknown): boolean {
  const { name, message } = (error ?? {}) as Partial<Error>;
  return (
    Boolean(message) &&
    name !== 'RuntimeError' &&
    name !== 'ReferenceError' &&
    !ACCIDENTS.test(messageOf(error))
  );
}
