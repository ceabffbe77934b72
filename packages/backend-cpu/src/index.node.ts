import { settings } from './settings';
import { nodeHost } from './threads/node-host';
import { stopWorkers } from './threads/scheduler';
import { x86Targets } from './x86/target';

export * from './index';

settings.host = nodeHost;
settings.nativeTargets = x86Targets;
settings.environment = process.env;
// koffi aborts the process if Node terminates a worker that is just loading it.
process.once('exit', stopWorkers);
