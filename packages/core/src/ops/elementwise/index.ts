export { add, mul, neg, sub } from './arithmetic';
