export { decodeBmp, decodeGif, decodeImage, decodeJpeg, decodePng } from './images/decode';
export { encodeJpeg, encodePng } from './images/encode';
export { getMetaGraphsFromSavedModel, getNumOfSavedModels, loadSavedModel } from './saved-model';
export { tensorBoard } from './tensorboard/callback';
export { summaryFileWriter } from './tensorboard/summary-writer';
