export { Fill } from './fill';
export { OneHot } from './patterns';
export { LinSpace, Range, rangeStep } from './sequences';
