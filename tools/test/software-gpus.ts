/**
 * Whether tests of 'webgl', 'webgpu', 'cuda' or 'chromium' can run. They need tools/software-gpu, which
 * `npm test` starts. Where REQUIRE_GPU is set they always run, so that what is missing is a failure.
 */
export function canRun(need) {
  const { REQUIRE_GPU, ISOTENSOR_SOFTWARE_GPU, ISOTENSOR_NOT_SET_UP = '' } = process.env;
  if (REQUIRE_GPU) return true;
  if (ISOTENSOR_SOFTWARE_GPU !== undefined) return !ISOTENSOR_NOT_SET_UP.split(',').includes(need);
  console.warn(`The tests on ${need} are skipped. Run them with npm test, or under tools/software-gpu.`);
  return false;
}
