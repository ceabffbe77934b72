export { describeConformance } from './describe';
export type { ConformanceOptions } from './suite';
