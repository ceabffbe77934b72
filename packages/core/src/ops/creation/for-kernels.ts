export { Fill } from './fill';
