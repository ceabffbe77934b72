// Starts the longest test files first, so that no core is left with one of them at the end. A file says how long
// it takes in its first comment: `@seconds 200`. Jest's own order needs the timings of an earlier run.
const { readFileSync } = require('node:fs');
const { default: Sequencer } = require('@jest/test-sequencer');

const secondsOf = ({ path }) =>
  Number(/^\/\*\*[^/]*@seconds (\d+)/.exec(readFileSync(path, 'utf8'))?.[1] ?? 0);

module.exports = class LongestFirst extends Sequencer {
  async sort(tests) {
    const timed = (await super.sort(tests)).map((test) => ({ test, seconds: secondsOf(test) }));
    return timed.sort((a, b) => b.seconds - a.seconds).map(({ test }) => test);
  }
};
