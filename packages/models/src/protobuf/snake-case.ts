const inSnakeCase = new Map<string, string>();

/** For the names of fields in our own code, which are few. */
export function snakeCase(name: string): string {
  let spelled = inSnakeCase.get(name);
  if (!spelled) inSnakeCase.set(name, (spelled = name.replace(/[A-Z]/g, '_$&').toLowerCase()));
  return spelled;
}
