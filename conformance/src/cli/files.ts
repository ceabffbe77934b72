// What the command reads.
import { existsSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { messageOf } from '../checks/failure';
import type { Report } from '../run';

/** Imports a module that registers a backend, and gives that backend's name. */
export async function loadSubject(file: string): Promise<string> {
  if (!existsSync(file)) throw new Error(`There is no file ${file}.`);
  const subject = await import(pathToFileURL(file).href).catch((error: unknown) => {
    throw new Error(`${file} failed to load: ${messageOf(error)}`, { cause: error });
  });
  const name: unknown = await subject.default;
  if (typeof name === 'string') return name;
  throw new Error(`${file} must register a backend and export its name, as in: export default 'my-backend';`);
}

/** The reports that `--json` printed earlier. */
export function readReports(file: string): Report[] {
  try {
    const reports = [JSON.parse(readFileSync(file, 'utf8')) as Report].flat();
    const isWhole = ({ backend, counts, cases }: Report): boolean =>
      typeof backend === 'string' && Boolean(counts) && cases?.every(({ op, address }) => op && address);
    if (reports.length > 0 && reports.every(isWhole)) return reports;
    throw new Error('it lacks a backend or its cases');
  } catch (error) {
    throw new Error(`${file} is not a report from --json: ${messageOf(error)}`, { cause: error });
  }
}

/** One address, or its beginning, on each line. `#` starts a comment. */
export function readExpectedFailures(file: string): string[] {
  const lines = readFileSync(file, 'utf8').split('\n');
  return lines.map((line) => line.replace(/#.*/s, '').trim()).filter(Boolean);
}
