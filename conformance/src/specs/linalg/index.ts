import type { Spec } from '../../authoring';
import { einsumSpecs } from './einsum';
import { factorSpecs } from './factors';
import { matmulSpecs } from './matmul';

export const linalgSpecs: Spec[] = [...matmulSpecs, ...einsumSpecs, ...factorSpecs];
