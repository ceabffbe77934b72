export * from '@isotensor/core';
export * as io from './io';
export * as serialization from './serialization';
