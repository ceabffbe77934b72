import { placeOnDisk } from './files/disk';
import { localFiles } from './files/open';

localFiles.locate = placeOnDisk;

export * from './index';
