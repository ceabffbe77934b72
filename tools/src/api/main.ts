import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { runCommand } from '../command';
import { root } from '../repository';
import { apiReports } from './report';

await runCommand(async () => {
  for (const [name, report] of apiReports()) {
    const file = path.join(root, name);
    if (existsSync(file) && readFileSync(file, 'utf8') === report) continue;
    writeFileSync(file, report);
    console.log(`Updated ${name}`);
  }
});
