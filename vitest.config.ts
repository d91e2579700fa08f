import { defineConfig } from 'vitest/config';
import { LONG } from './test/support/effort.ts';

const OWN_MODULES = ['test/workers/embedded/pglite.test.ts'];
/** They start processes and servers of their own. `npm run test:slow` runs only these, and CI runs both. */
const SLOW_FILES = [
  'test/crash/sweep.stack.test.ts',
  'test/deployment/processes.stack.test.ts',
  'test/deployment/recovery.stack.test.ts',
  'test/evals/tasks.stack.test.ts',
  'test/replay/scenarios.stack.test.ts',
  'test/workers/embedded/pglite.test.ts',
  'test/workers/embedded/postgres.test.ts',
  'test/workers/embedded/temporal.test.ts',
  'test/workflows/conversations/misbehaving-model.stack.test.ts',
  'test/workflows/recalls/large.stack.test.ts',
];
const ONLY_SLOW = process.env.SLOW === '1';

const filesOf = (include: string[], exclude: string[], slow: string[]) =>
  ONLY_SLOW ? { include: slow, exclude } : { include, exclude: [...exclude, ...(LONG ? [] : slow)] };
const [slow_stack, slow_unit] = [true, false].map((stack) =>
  SLOW_FILES.filter((file) => file.includes('.stack.') === stack),
);

export default defineConfig({
  test: {
    testTimeout: 60_000,
    hookTimeout: 120_000,
    // Loading the product takes seconds, so files share a process and its modules. Each has its own database and queues.
    isolate: false,
    restoreMocks: true,
    // One more than a small machine's cores, because many tests wait for timers.
    maxWorkers: 3,
    // Fewer collections of short-lived garbage.
    execArgv: ['--max-semi-space-size=64'],
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          ...filesOf(['test/**/*.test.ts'], ['test/**/*.stack.test.ts', ...OWN_MODULES], slow_unit),
        },
      },
      {
        extends: true,
        // These replace a module, which others must not see.
        test: { name: 'isolated', ...filesOf(OWN_MODULES, [], OWN_MODULES), isolate: true },
      },
      {
        extends: true,
        // These share one real Postgres and one real Temporal, started once for the run.
        test: {
          name: 'stack',
          ...filesOf(['test/**/*.stack.test.ts'], [], slow_stack),
          globalSetup: 'test/support/servers.ts',
        },
      },
    ],
  },
});
