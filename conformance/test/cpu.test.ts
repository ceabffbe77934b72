/** @seconds 70 */
import '@isotensor/backend-cpu';
import { describeConformance } from '@isotensor/conformance';

const { CONFORMANCE_ONLY, CONFORMANCE_SEED, CONFORMANCE_RUNS, FULL_SIZE } = process.env;

describeConformance('cpu', {
  only: CONFORMANCE_ONLY?.split(','),
  seed: CONFORMANCE_SEED ? Number(CONFORMANCE_SEED) : undefined,
  runs: CONFORMANCE_RUNS ? Number(CONFORMANCE_RUNS) : FULL_SIZE ? undefined : 4,
});
