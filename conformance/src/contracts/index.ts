import type { Case } from '../case';
import { complexContracts } from './complex';
import { registryContracts } from './registries';

export const contractCases: readonly Case[] = [...registryContracts, ...complexContracts];
