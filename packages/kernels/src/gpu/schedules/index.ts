import type { Schedules } from '../../schedules';

export const workgroupSchedules: Partial<Schedules> = {};
