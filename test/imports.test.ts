import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../activities/files/package-root.ts';

const ALLOWED = [
  ['workflows/part', 'policy/money.ts'],
  ['workflows/part', 'activities/index.ts', 'type'],
  ['activities/kinds/returns', 'activities/core/cases/scope.ts'],
  ['activities/kinds/returns', 'activities/kinds/claims/commands.ts'],
  ['activities/services/reports', 'activities/kinds/returns/queries.ts'],
  ['workers', 'activities/index.ts'],
  ['clients/http', 'activities/kinds/returns/commands.ts'],
  ['clients/http', 'workflows/signals.ts'],
  ['clients/cli', 'workers/log.ts'],
  ['clients/console', 'policy/returns/contracts.ts', 'type'],
];

const FORBIDDEN = [
  ['policy/part', 'activities/db/database.ts'],
  ['policy/part', 'workflows/signals.ts', 'type'],
  ['policy/part', 'node:fs'],
  ['workflows/part', 'activities/index.ts'],
  ['workflows/part', 'clients/http/api.ts'],
  ['workflows/part', 'zod'],
  ['workflows/part', 'policy/returns/contracts.ts'],
  ['activities/core/cases', 'workflows/signals.ts'],
  ['activities/core/cases', 'workers/log.ts', 'export'],
  ['activities/core/cases', 'activities/kinds/returns/commands.ts', 'type'],
  ['activities/kinds/returns', 'activities/services/cases/views.ts'],
  ['activities/kinds/returns', 'activities/kinds/claims/record/state.ts'],
  ['activities/connectors/stripe', 'activities/core/cases/scope.ts'],
  ['workers', 'clients/http/api.ts'],
  ['clients/http', 'activities/kinds/returns/steps/index.ts'],
  ['clients/http', 'activities/core/steps/payments.ts'],
  ['clients/http', 'workflows/credit/index.ts'],
  ['clients/http', 'workers/log.ts', 'dynamic'],
  ['clients/console', 'policy/returns/contracts.ts'],
  ['clients/console', 'activities/db/database.ts', 'type'],
];

const STATEMENTS = {
  value: (from) => `import { a } from '${from}'`,
  type: (from) => `import type { A } from '${from}'`,
  export: (from) => `export { a } from '${from}'`,
  dynamic: (from) => `await import('${from}')`,
};

/** Runs the project's own check on a scratch tree that holds only these imports. */
function check(imports) {
  const root = mkdtempSync(join(tmpdir(), 'makegood-imports-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const layer of ['policy', 'workflows', 'activities', 'workers', 'clients']) mkdirSync(join(root, layer));
  const files = imports.map(([folder, target, how = 'value'], index) => {
    const file = `${folder}/file-${index}.ts`;
    mkdirSync(join(root, folder), { recursive: true });
    writeFileSync(
      join(root, file),
      STATEMENTS[how](target.endsWith('.ts') ? `./${posix.relative(folder, target)}` : target),
    );
    return file;
  });
  const script = [packagePath('node_modules/tsx/dist/cli.mjs'), packagePath('scripts/check-imports.ts')];
  const { status, stdout } = spawnSync(process.execPath, script, { cwd: root, encoding: 'utf8' });
  return { status, refused: imports.filter((_, index) => stdout.includes(`${files[index]} imports`)) };
}

test('folders that import each other fail the check, though no two files do', () => {
  const cycle = [
    ['activities/core/ledger', 'activities/core/payments/attempts.ts'],
    ['activities/core/payments', 'activities/core/shop/queue.ts'],
    ['activities/core/shop', 'activities/core/ledger/accounts.ts', 'type'],
  ];
  const bystander = ['activities/core/steps', 'activities/core/shop/queue.ts'];
  expect(check([...cycle, bystander])).toEqual({ status: 1, refused: cycle });
});

test('imports that run the right way pass', () => {
  expect(check(ALLOWED)).toEqual({ status: 0, refused: [] });
});

test('each import that runs the wrong way fails the check', () => {
  expect(check(FORBIDDEN)).toEqual({ status: 1, refused: FORBIDDEN });
});
