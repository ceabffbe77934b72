#!/usr/bin/env node
import { main } from '@isotensor/conformance/cli';

// A backend may hold handles that would keep the process alive.
process.exit(await main(process.argv.slice(2)));
