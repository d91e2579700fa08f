import { z } from 'zod';
import { claimItems, worthOf } from '../../../../policy/ledger/claims.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import type { ReturnItem } from '../../../../policy/returns/contracts.ts';
import { after } from '../../../../policy/time.ts';
import { rethrowIfOurs } from '../../../connectors/own-faults.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { getRemedy, releaseRemedy, reserveRemedy } from '../../../core/ledger/remedies.ts';
import { askCustomer, questionsOfCase, wasAsked } from '../../../core/questions/questions.ts';
import { similarProducts } from '../../../core/retail/products.ts';
import { releaseHolds } from '../../../core/shop/release-holds.ts';
import { holdsOfCase } from '../../../core/shop/stock-holds.ts';
import { idOrNull, step, whileUnderway } from '../../../core/steps/step.ts';
import { differencePhrase, exchangeOf, exchangeParams, noteOnExchange } from '../record/exchange.ts';
import { requestOf, stateOf, updateState } from '../record/state.ts';
import { swapsWanted } from '../record/wish.ts';
import { priceExchange } from './sourcing.ts';

const MOST_SIMILAR = 3;
const SKU_OPTION = 'sku:';

const MONEY_OPTIONS = [
  {
    value: 'store_credit',
    label: phrase('option_store_credit', {}),
    words: ['credit', 'voucher', 'tegoed', 'winkeltegoed', 'क्रेडिट'],
  },
  {
    value: 'refund',
    label: phrase('option_refund', {}),
    words: ['refund', 'money back', 'geld terug', 'terugbetaling', 'रिफ़ंड', 'रिफंड'],
  },
];

const swapsFor = (scope: CaseScope, sku: string): ReturnItem[] =>
  swapsWanted(scope).map((item) => (item.exchange_sku ? { ...item, exchange_sku: sku } : item));

/** A withdrawal goes back the way it came unless the customer chooses otherwise, and a gift never does. */
const fixedFallback = (scope: CaseScope) =>
  requestOf(scope).gift ? 'store_credit' : stateOf(scope).withdrawal ? 'refund' : null;

/** Silence chooses store credit only if the question reached the customer. */
async function withoutAnswer(scope: CaseScope): Promise<'refund' | 'store_credit'> {
  const { trx, tenant, case: aCase } = scope;
  const fixed = fixedFallback(scope);
  if (fixed) return fixed;
  const { unanswered_offer, resolutions } = tenant.policy.returns;
  const question = (await questionsOfCase(trx, aCase.id)).at(-1);
  const asked = question !== undefined && (await wasAsked(trx, question));
  return asked || !resolutions.includes('refund') ? unanswered_offer : 'refund';
}

export function alternativeActivities({ db, stock, log }: Dependencies) {
  /** Only what some one location really has enough of. With several different goods wanted, no one product is similar. */
  async function similarInStock(case_id: string): Promise<string[]> {
    const { tenant, qty, skus } = await whileUnderway(db, case_id, async (scope) => {
      const [goods, more] = exchangeOf(scope).wanted;
      const missing = (await holdsOfCase(scope.trx, case_id))
        .filter(({ status }) => status === 'not_found')
        .map(({ sku }) => sku);
      const similar = goods && !more ? await similarProducts(scope.trx, scope.tenant.id, goods.sku) : [];
      return { tenant: scope.tenant, qty: goods?.qty ?? 0, skus: similar.filter((sku) => !missing.includes(sku)) };
    });
    const levels = await stock(tenant)
      .available(tenant.id, skus)
      .catch((err: unknown) => {
        rethrowIfOurs(err);
        log.warn({ err, case_id }, 'Offered no similar products, because the stock system did not answer');
        return [];
      });
    return skus
      .filter((sku) => levels.some((level) => level.sku === sku && level.available >= qty))
      .slice(0, MOST_SIMILAR);
  }

  return {
    /** Returns the question to wait for. */
    async offerAlternatives(case_id: string, round: number, why: 'hold_expired' | 'no_stock'): Promise<string> {
      const similar = await similarInStock(case_id);
      return step(db, case_id, `offer ${round}`, z.string(), async (scope) => {
        const { offer_window, resolutions } = scope.tenant.policy.returns;
        const unanswered_offer = fixedFallback(scope) ?? scope.tenant.policy.returns.unanswered_offer;
        const { remedy_id } = exchangeOf(scope);
        await releaseHolds(scope, 'released');

        const offered: string[] = [...(requestOf(scope).gift ? [] : resolutions), unanswered_offer];
        const options = MONEY_OPTIONS.filter(({ value }) => offered.includes(value));
        for (const sku of similar) {
          const { wanted, price_difference_minor } = await priceExchange(scope, remedy_id, swapsFor(scope, sku));
          const label = phrase('option_product', {
            name: wanted[0]?.name ?? sku,
            difference: [differencePhrase(price_difference_minor)],
          });
          options.push({ value: SKU_OPTION + sku, label, words: [] });
        }
        const expires_at = after(scope.now, offer_window);
        const params = {
          goods: (await exchangeParams(scope)).goods,
          amount: { minor: (await getRemedy(scope.trx, remedy_id)).amount_minor },
          until: { at: expires_at.toISOString() },
          fallback: [phrase(`option_${unanswered_offer}`, {})],
        };
        return askCustomer(scope, {
          subject: 'exchange_alternative',
          options,
          expires_at,
          news: (list) => phrase(`offer_${why}`, { ...params, options: list }),
        });
      });
    },

    /** Returns the remedy that replaces the exchange, or null if the customer chose other goods. */
    takeAlternative: (case_id: string, round: number, answer: string | null): Promise<string | null> =>
      step(db, case_id, `alternative ${round}`, idOrNull, async (scope) => {
        const { trx, tenant } = scope;
        const { remedy_id } = exchangeOf(scope);
        if (answer?.startsWith(SKU_OPTION)) {
          const priced = await priceExchange(scope, remedy_id, swapsFor(scope, answer.slice(SKU_OPTION.length)));
          noteOnExchange(scope, { ...priced, hold_expires_at: null, transfer_due_at: null, collection_date: null });
          return null;
        }

        // Released and reserved again under one lock, so the value is never out of the customer's hands.
        const kind = answer === 'refund' || answer === 'store_credit' ? answer : await withoutAnswer(scope);
        const exchange = await getRemedy(trx, remedy_id);
        await releaseRemedy(scope, exchange);
        const ledger = await lockLedger(trx, tenant.id, exchange.order_id);
        const priced = claimItems(ledger, exchange.claim.lines, tenant.policy, {
          with_shipping: !requestOf(scope).gift,
        });
        const was_lowered = exchange.amount_minor < worthOf(exchange.claim);
        const claim = 'problem' in priced || was_lowered ? exchange.claim : priced.claim;
        updateState(scope, { resolution_type: kind });
        return (await reserveRemedy(scope, ledger, { kind, claim, owed: true })).id;
      }),
  };
}
