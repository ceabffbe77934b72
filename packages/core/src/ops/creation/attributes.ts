// Imports no op, so definitions may use it as they load.
import { attr } from '../../definition/attr';

export const finite = attr.custom<number>('a finite number', Number.isFinite);
