export { fill, ones, zeros } from './fill';
export {
  rand,
  scalar,
  tensor,
  tensor1d,
  tensor2d,
  tensor3d,
  tensor4d,
  tensor5d,
  tensor6d,
  variable,
} from './from-values';
export { diag, eye, meshgrid, oneHot } from './patterns';
export { linspace, range } from './sequences';
