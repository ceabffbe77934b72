export { BatchMatMul } from './matmul-definition';
export type { Transposes } from './matmul-definition';
