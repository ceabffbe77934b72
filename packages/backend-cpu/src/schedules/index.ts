import type { Schedules } from '@isotensor/kernels';

export const schedules: Partial<Schedules> = {};
