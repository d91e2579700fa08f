import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/medusa/*.medusa.ts'],
    globalSetup: 'test/medusa/setup.ts',
    testTimeout: 180_000,
    hookTimeout: 300_000,
    // One Medusa on a small machine answers too slowly for more.
    maxWorkers: 1,
    maxConcurrency: 2,
  },
});
