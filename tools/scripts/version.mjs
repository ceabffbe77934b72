// Turns the changesets into versions and changelogs.
//
// Our packages fit only their own version of each other, so their ranges are exact. But Changesets takes a peer
// that leaves its range by a minor for a major of the whole group. So it is shown a range that nothing can leave.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { attempt, packageFolders, root, run } from './workspace.mjs';

/** A range of `*` is meant so, and stays: docs/releasing.md says why. */
function setPeerRanges(rangeOf) {
  for (const folder of packageFolders()) {
    const file = path.join(root, folder, 'package.json');
    const manifest = JSON.parse(readFileSync(file, 'utf8'));
    for (const [name, range] of Object.entries(manifest.peerDependencies ?? {}))
      if (name.startsWith('@isotensor/') && range !== '*')
        manifest.peerDependencies[name] = rangeOf(manifest);
    writeFileSync(file, `${JSON.stringify(manifest, null, 2)}\n`);
  }
}

setPeerRanges(() => '>=0.0.0');
const failure = attempt('changeset', ['version']);
setPeerRanges(({ version }) => version);
if (failure) process.exit(failure.status);
run('npm', ['install', '--package-lock-only', '--no-audit', '--no-fund']);
