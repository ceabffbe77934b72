/** @jest-environment jsdom */
require('./suite.cjs')(require('./entries.json').filter((entry) => !entry.includes('/cli')));
