export { bandPart } from './band';
export { gramSchmidt, qr } from './qr';
