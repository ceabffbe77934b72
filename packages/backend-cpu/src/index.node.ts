import { settings } from './options';
import { nodeHost } from './threads/node-host';

export * from './index';

settings.host = nodeHost;
settings.environment = process.env;
