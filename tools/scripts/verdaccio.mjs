// The process of tools/src/release/registry.ts. It serves on loopback, tells its port, and ends with its parent.
import { runServer } from 'verdaccio';

process.on('disconnect', () => process.exit());
const server = await runServer(JSON.parse(process.argv[2]));
server.listen(0, '127.0.0.1', () => process.send(server.address().port));
