import { setFlagsFromString } from 'node:v8';

/** On a large machine V8 lets a heap grow fourfold between collections: with evicted workflows, or a download's rows. */
export const keepHeapSmall = (): void => setFlagsFromString('--heap-growing-percent=50');
