export { main } from './cli/main';
export type { Launcher } from './cli/main';
