// A Jest reporter that ends the output with one line of totals.
module.exports = class TotalReporter {
  async onRunComplete(
    _contexts,
    { numPassedTests, numFailedTests, numPendingTests, numRuntimeErrorTestSuites },
  ) {
    const failed = numFailedTests + numRuntimeErrorTestSuites;
    const skipped = numPendingTests > 0 ? `, ${numPendingTests} skipped` : '';
    const lacking = process.env.ISOTENSOR_NOT_SET_UP?.split(',').filter(Boolean) ?? [];
    const { adviceFor } = await import('./gpus/system.mjs');
    process.once('exit', () => {
      if (lacking.length > 0) console.log(adviceFor(lacking));
      if (lacking.length > 0 && !process.env.REQUIRE_GPU)
        console.log(`Skipped: the tests on ${lacking.join(', ')}.`);
      console.log(`${numPassedTests} passed, ${failed} failed${skipped}`);
    });
  }
};
