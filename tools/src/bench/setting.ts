// What a report says of where it was measured.
import { readFileSync } from 'node:fs';
import os from 'node:os';
import { installedFile } from '../installed';

export function describeMachine(): string {
  const model = os.cpus().at(0)?.model.trim() ?? 'Unknown CPU';
  return `${model}, ${os.availableParallelism()} logical cores, ${os.type()} ${os.arch()}, Node ${process.versions.node}`;
}

export function versionsOf(packageNames: string[]): Record<string, string> {
  const versionOf = (name: string): string =>
    JSON.parse(readFileSync(installedFile(name, 'package.json'), 'utf8')).version;
  return Object.fromEntries(packageNames.map((name) => [name, versionOf(name)]));
}
