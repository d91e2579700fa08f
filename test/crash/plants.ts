import { cp, readFile, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { packagePath } from '../../activities/files/package-root.ts';

// The product has no fault switches. A run uses a copy of the build, and these are edits to that copy.

type Edit = [file: string, find: string | RegExp, replacement: string];

interface Plant {
  what: string;
  /** The further defences that would have hidden the fault. */
  also_removed: string;
  /** The promise that the checker must find broken. */
  breaks: string;
  shows_as: RegExp;
  edits: Edit[];
  sql?: string;
  /** A refund that succeeds at once gets no webhook, which could settle it before any retry. */
  silent_providers?: boolean;
}

export const PLANTS: Record<string, Plant> = {
  'fresh-key': {
    what: 'every retry of a refund has a fresh idempotency key',
    also_removed: 'the lookup before a resend, and the webhook of a refund that succeeds at once',
    breaks: 'doubled',
    // The resend is paid too, or is refused for want of funds, so that staff pay what the provider already has.
    shows_as: /is no attempt of ours|was paid, and we take .* for failed/,
    edits: [
      [
        'activities/core/payments/send.js',
        'provider.refund(request)',
        'provider.refund(attempt.calls === 0 ? request : { ...request, key: crypto.randomUUID() })',
      ],
      [
        'activities/core/payments/send.js',
        'await lookUp(',
        'attempt.provider_ref === null ? undefined : await lookUp(',
      ],
    ],
    silent_providers: true,
  },
  'no-order-lock': {
    what: "a remedy is reserved without its order's lock",
    also_removed: "the database's constraint against overdrawing an account",
    breaks: 'overpaid',
    shows_as: /were made good/,
    edits: [
      ['activities/core/retail/orders.js', '.forNoKeyUpdate()', ''],
      // Rivals must both read before either commits. Unaided, that is a few milliseconds, which a short run can miss.
      ['activities/core/ledger/accounts.js', 'return { order, drawn };', "await trx.raw('select pg_sleep(1)'); $&"],
    ],
    sql: 'alter table ledger_accounts drop constraint never_overdrawn',
  },
  'dropped-signal': {
    what: 'the signal for a decision is never sent',
    also_removed: 'the relay',
    breaks: 'forgotten',
    shows_as: /stopped at event/,
    edits: [
      ['clients/temporal/dispatch.js', /function dispatch\(.*\{/, "$& if (notice.type === 'decision') return;"],
      ['clients/background/relay.js', /function relayEvents\(.*\{/, '$& return;'],
    ],
  },
};

/** Temporal notices a dead worker only by a timeout, as a mailbox does a dead reader. A short run cannot sit those out. */
export const SHORT_TIMEOUTS: Edit[] = [
  ['workflow-bundle.js', /(?<=outside: remote\(\{\s+startToCloseTimeout: )'\d+s'/, "'5s'"],
  ['workflow-bundle.js', /(?<=lookup: remote\(\{\s+startToCloseTimeout: )'\d+s'/, "'5s'"],
  ['workflow-bundle.js', /(?<=once: remote\(\{\s+startToCloseTimeout: )'\d+s'/, "'5s'"],
  ['activities/core/payments/send.js', /CASE_CALLS_FOR = '\d+s'/, "CASE_CALLS_FOR = '5s'"],
  ['workflow-bundle.js', /heartbeatTimeout = '\d+s'/, "heartbeatTimeout = '5s'"],
  ['activities/services/inbound/mailboxes.js', /LEASE = '\d+s'/, "LEASE = '3s'"],
  ['clients/background/index.js', /(?<=repeat\(watchRecalls, )[\d_]+/, '1000'],
];

/** Returns each file's new text. An edit that no longer fits the code is an error, never a run without its fault. */
export async function edited(edits: Edit[]) {
  const files = new Map();
  for (const [file, find, replacement] of edits) {
    const before = files.get(file) ?? (await readFile(packagePath('dist', file), 'utf8'));
    files.set(file, before.replace(find, replacement));
    if (files.get(file) === before) throw new Error(`dist/${file} no longer has ${String(find)}`);
  }
  return files;
}

/** Returns the copy's `makegood` command. */
export async function copyBuild(folder: string, edits: Edit[]) {
  for (const part of ['package.json', 'bin', 'dist', 'policy/tenants'])
    await cp(packagePath(part), join(folder, part), { recursive: true });
  await symlink(packagePath('node_modules'), join(folder, 'node_modules'));
  for (const [file, text] of await edited(edits)) await writeFile(join(folder, 'dist', file), text);
  return join(folder, 'bin/makegood.js');
}
