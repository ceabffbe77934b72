export { confusionMatrix } from './segments';
