// Turns the changesets into versions and changelogs.
//
// Our packages fit only their own version of each other, so their ranges are exact. But Changesets takes a peer
// that leaves its range by a minor for a major of the whole group. So it is shown ranges that nothing can leave.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { attempt, packageFolders, root, run } from './workspace.mjs';

function setPeerRanges(rangeOf) {
  for (const folder of packageFolders()) {
    const file = path.join(root, folder, 'package.json');
    const manifest = JSON.parse(readFileSync(file, 'utf8'));
    const { version, peerDependencies: peers = {} } = manifest;
    for (const name of Object.keys(peers)) if (name.startsWith('@isotensor/')) peers[name] = rangeOf(version);
    writeFileSync(file, `${JSON.stringify(manifest, null, 2)}\n`);
  }
}

setPeerRanges(() => '*');
const failure = attempt('changeset', ['version']);
setPeerRanges((version) => version);
if (failure) process.exit(failure.status);
run('npm', ['install', '--package-lock-only', '--no-audit', '--no-fund']);
