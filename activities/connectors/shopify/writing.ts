import { durationMs } from '../../../policy/time.ts';
import { type Refused, refused } from '../capabilities/operations.ts';
import { dropWrite, findWrite, insertWrite, updateWrite, type WriteRow } from '../stored/writes.ts';
import { ShopifyError, wasNotRun } from './errors.ts';
import type { UserError } from './graphql/mutations.ts';
import type { GraphqlOperation } from './graphql/operation.ts';
import type { Store } from './store.ts';

/** What a plan gives where Shopify needs no change. */
export const NOTHING_TO_DO = refused('nothing_to_do', '');

const refusedBy = (errors: UserError[]): Refused =>
  refused(errors[0]?.code?.toLowerCase() ?? 'refused', errors.map(({ message }) => message).join('; '));

/** Shopify keeps a key for 24 hours. */
const KEY_LASTS_MS = durationMs('23h');

export const keyHasExpired = ({ sent_at }: WriteRow): boolean => Date.now() - sent_at.getTime() > KEY_LASTS_MS;

/** A call that we gave up on may still be running, and Shopify's search finds its result only some time after that. */
export const mayStillLand = ({ settings }: Store, { sent_at }: WriteRow): boolean =>
  Date.now() - sent_at.getTime() < 15 * settings.timeout_ms;

// `refundCreate` gives its errors no code, so their wording is read too.
const says = (errors: UserError[], pattern: RegExp) =>
  errors.some(({ code, message }) => pattern.test(`${code} ${message}`));
const NEEDS_NEW_KEY = /CHANGE_FROM_QUANTITY_STALE|PREVIOUS_ATTEMPT_FAILED|new idempotency key/i;
const UNDECIDED = /IDEMPOTENCY|SERVICE_UNAVAILABLE|INTERNAL_ERROR|in progress|try again/i;

/** Runs the mutation of a stored write. A new write that Shopify has certainly not run is forgotten. */
export async function sendStored<Result>(store: Store, write: WriteRow, is_new: boolean, send: () => Promise<Result>) {
  try {
    return await send();
  } catch (error) {
    if (is_new && wasNotRun(error)) await dropWrite(store.db, write);
    throw error;
  }
}

/** Throws if the errors do not prove that nothing happened. */
export function certainRefusal(store: Store, errors: UserError[], earlier?: WriteRow): Refused {
  if (says(errors, UNDECIDED) || (earlier && mayStillLand(store, earlier))) throw new ShopifyError('UNDECIDED');
  return refusedBy(errors);
}

const MOST_PLANS = 3;

/**
 * Sends a mutation that takes `@idempotent`. Its input is planned once and stored, so that a repeat is the same
 * request whatever has changed in between.
 */
export async function writeOnce<Payload extends { userErrors: UserError[] }>(
  store: Store,
  key: string,
  mutation: GraphqlOperation<Payload>,
  plan: () => Promise<{ input: object } | Refused>,
): Promise<{ status: 'applied'; payload: Payload } | Refused> {
  const { db, tenant_id, run } = store;
  for (let plans = 0; plans < MOST_PLANS; plans++) {
    const earlier = await findWrite(db, { tenant_id, key });
    const planned = earlier ?? (await plan());
    if ('status' in planned) return planned;
    const write = earlier ?? (await insertWrite(db, { tenant_id, key, input: planned.input }));
    if (!write) continue;

    const variables = { input: write.input, key: write.idempotency_key };
    const payload = await sendStored(store, write, !earlier, () => run(mutation, variables));
    if (payload.userErrors.length === 0) {
      await updateWrite(db, write, { applied: true });
      return { status: 'applied', payload };
    }
    const refusal = says(payload.userErrors, NEEDS_NEW_KEY)
      ? undefined
      : certainRefusal(store, payload.userErrors, earlier);
    await dropWrite(db, write);
    if (refusal) return refusal;
  }
  throw new ShopifyError('CONTENDED');
}
