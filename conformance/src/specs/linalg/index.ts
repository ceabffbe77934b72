import type { Spec } from '../../authoring';
import { matmulSpecs } from './matmul';

export const linalgSpecs: Spec[] = [...matmulSpecs];
