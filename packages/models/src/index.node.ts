import { placeOnDisk } from './files/disk';
import { localFiles } from './files/open';

localFiles.locate = placeOnDisk;

export * from './index';
export { loadNpy, loadSafetensors, saveNpy, saveSafetensors } from './tensor-files/on-disk';
