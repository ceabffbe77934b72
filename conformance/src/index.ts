export { describeConformance } from './describe';
export { renderHtml } from './report/html';
export { runConformance } from './run';
export type { CaseResult, Report, RunOptions } from './run';
export type { ConformanceOptions } from './suite';
