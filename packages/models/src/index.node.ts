import { openOnDisk } from './files/disk';
import { localFiles } from './files/open';

localFiles.open = openOnDisk;

export * from './index';
export { loadNpy, loadSafetensors, saveNpy, saveSafetensors } from './tensor-files/on-disk';
