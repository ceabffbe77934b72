import { hasCanvas } from './context';
import { openHeadlessContext } from './headless.node';
import { settings } from './start';

export * from './index';

// Electron's pages are Node with a real canvas.
if (!hasCanvas()) settings.open = openHeadlessContext;
