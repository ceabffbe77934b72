import { detect } from '../../demo/detector';
import { serveJob } from './serve-job';

serveJob<'detect'>((photo, onStage) => detect(new URL('centernet.json', location.href).href, photo, onStage));
