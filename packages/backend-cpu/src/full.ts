// `@isotensor/backend-cpu/full`: the same backend with all of its schedules, as it always is in Node.
import { addOptionalSchedules } from './schedules/optional';

export * from './index';

addOptionalSchedules();
