// WebGPU's flags. In Node they are no globals.
export const BUFFER = { copySource: 4, copyDestination: 8, storage: 128 };
export const TEXTURE = { copySource: 1, copyDestination: 2, renderAttachment: 16 };
