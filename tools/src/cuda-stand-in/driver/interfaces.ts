export type { Blas, Driver, Libraries, Result } from '../../../../packages/backend-cuda/src/driver/driver';
