import { settings } from './settings';
import { nodeHost } from './threads/node-host';
import { x86Targets } from './x86/target';

export * from './index';

settings.host = nodeHost;
settings.nativeTargets = x86Targets;
settings.environment = process.env;
