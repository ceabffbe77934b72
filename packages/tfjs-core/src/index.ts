export * from '@isotensor/core';
