// Each is loaded when it is first needed, which for most programs is never.
import type * as Bmp from 'bmp-ts';
import type * as Jpeg from 'jpeg-js';
import type * as Gif from 'omggif';
import type * as Png from 'pngjs';

export const codecs = {
  bmp: (): typeof Bmp => require('bmp-ts'),
  gif: (): typeof Gif => require('omggif'),
  jpeg: (): typeof Jpeg => require('jpeg-js'),
  png: (): typeof Png => require('pngjs'),
};
