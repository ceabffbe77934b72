require('./suite.cjs')(require('./entries.json'));
