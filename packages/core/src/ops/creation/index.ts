export { fill, ones, zeros } from './fill';
export {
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
