import { openOnDisk } from './files/disk';
import { localFiles } from './files/open';

localFiles.open = openOnDisk;

export * from './index';
