import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { phrase, render } from '../../../../policy/messages/render.ts';
import type { Candidate, Shortlisted } from '../../../../policy/substitutions/contracts.ts';
import { packRatio } from '../../../../policy/substitutions/pack-size.ts';
import { differenceAt } from '../../../../policy/substitutions/pricing.ts';
import {
  compare,
  MOST_OFFERED,
  packOf,
  type Ranked,
  rankSubstitutes,
} from '../../../../policy/substitutions/ranking.ts';
import { isPlainReason } from '../../../../policy/substitutions/reasons.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { runRuleOnEach } from '../../../core/cases/rules.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { languageOf } from '../../../core/outbox/contact.ts';
import { productsBySku } from '../../../core/retail/products.ts';
import { modelStep } from '../../../core/steps/model-step.ts';
import { step, whileUnderway } from '../../../core/steps/step.ts';
import { claimMissing } from '../record/goods.ts';
import { answersBefore, savedChoiceFor } from '../record/saved-choices.ts';
import { lockItsLedger, pickFailsOfOrder, productsInCategory, stateOf, updateState } from '../record/state.ts';
import { rankSubstitutesTask } from './rank-task.ts';

const MOST_LOOKED_UP = 500;
/** So many products take a few milliseconds, after which other work gets a turn. */
const BETWEEN_BREATHS = 100;
const MOST_JUDGED = 50;
const MOST_SHORTLISTED = 12;

type Unpriced = Omit<Shortlisted, 'price_delta_minor' | 'difference_minor' | 'verdict'>;

const originalOf = async (scope: CaseScope) =>
  (await productsBySku(scope.trx, scope.tenant.id, [stateOf(scope).sku])).get(stateOf(scope).sku);

/** What may stand in, best first, before stock and price. For a missing substitute, that is the rest of its offer. */
async function fitProducts(scope: CaseScope): Promise<Unpriced[]> {
  const { policy } = scope.tenant;
  const pick_fails = await pickFailsOfOrder(scope);
  const missing = new Set([...pick_fails.values()].map((other) => stateOf(other).sku));
  const earlier = pick_fails.get(stateOf(scope).follows_case_id ?? '');
  if (earlier)
    return stateOf(earlier)
      .candidates.filter(({ sku }) => !missing.has(sku))
      .map((left) => ({ ...left, alike: true }));

  const [original, saved] = await Promise.all([originalOf(scope), savedChoiceFor(scope)]);
  if (!original || saved?.choice === 'refund') return [];
  const reader = { policy, language: await languageOf(scope), time_zone: scope.time_zone, reference: '' };
  const compared = [];
  for (const product of await productsInCategory(scope.trx, original)) {
    if (compared.push(compare(original, product, policy.substitution)) % BETWEEN_BREATHS === 0) await setImmediate();
  }
  const why = (pack: Ranked['pack']) => render(phrase(`why_${pack}_pack`, {}), reader).text;
  const whys = { same: why('same'), larger: why('larger'), smaller: why('smaller') };
  // The shopper's own pick need not be like the original.
  const picked = saved?.substitute_sku
    ? [...(await productsBySku(scope.trx, scope.tenant.id, [saved.substitute_sku])).values()]
    : [];
  const ranked = rankSubstitutes(original, compared, policy.substitution, await answersBefore(scope));
  return [
    ...picked.map((product) => ({
      product,
      alike: true,
      pack: packOf(packRatio(original.pack_size, product.pack_size) ?? 1),
    })),
    ...ranked.filter(({ product }) => product.sku !== saved?.substitute_sku),
  ]
    .filter(({ product }) => !missing.has(product.sku))
    .slice(0, MOST_LOOKED_UP)
    .map(({ product: { sku, name, pack_size, price_minor }, alike, pack }) => ({
      sku,
      name,
      pack_size: pack_size ?? null,
      price_minor,
      why: whys[pack],
      alike,
    }));
}

/** One failure of the tenant's rule ends the search, and the person who approves the refund is told of it. */
async function passPriceGate(scope: CaseScope, products: Unpriced[]): Promise<Shortlisted[]> {
  const { original_price_minor, category } = stateOf(scope);
  const each = products.map(({ price_minor }) => ({
    original_price_minor,
    price_minor,
    price_delta_minor: price_minor - original_price_minor,
    category: category ?? '',
  }));
  const outcomes = await runRuleOnEach(scope, 'swap_price_gate', each);
  if (outcomes.some(({ ok }) => !ok)) {
    updateState(scope, { reason: 'rule_failed' });
    return [];
  }
  const ledger = await lockItsLedger(scope);
  const claim = await claimMissing(scope, ledger, { with_shipping: false });
  return products.flatMap((product, index) => {
    const outcome = outcomes[index];
    if (!claim || !outcome?.ok || outcome.result === 'REJECT') return [];
    const price_delta_minor = product.price_minor - original_price_minor;
    const difference_minor = differenceAt(ledger.order, claim.lines, product.price_minor);
    return [{ ...product, price_delta_minor, difference_minor, verdict: outcome.result }];
  });
}

function asCandidate(shortlisted: Shortlisted): Candidate {
  const { alike: _, ...candidate } = shortlisted;
  return candidate;
}

export const rankedByCode = (shortlist: Shortlisted[]): Candidate[] =>
  shortlist
    .filter(({ alike }) => alike)
    .slice(0, MOST_OFFERED)
    .map(asCandidate);

export function candidateActivities(dependencies: Dependencies) {
  const { db, stock } = dependencies;

  /** Those of `products` that the case's own location has enough of, now. */
  async function inStock<Goods extends { sku: string }>(
    case_id: string,
    products: (scope: CaseScope) => Promise<Goods[]>,
  ): Promise<Goods[]> {
    const { tenant, here, qty, wanted } = await whileUnderway(db, case_id, async (scope) => ({
      tenant: scope.tenant,
      here: scope.case.location_id,
      qty: stateOf(scope).qty,
      wanted: stateOf(scope).resolution === null ? await products(scope) : [],
    }));
    if (wanted.length === 0) return [];
    const levels = await stock(tenant).available(
      tenant.id,
      wanted.map(({ sku }) => sku),
    );
    const enough = levels.filter(({ location_id, available }) => location_id === here && available >= qty);
    const skus = new Set(enough.map(({ sku }) => sku));
    return wanted.filter(({ sku }) => skus.has(sku));
  }

  return {
    /** Returns whether there is anything for a model to rank. */
    async findCandidates(case_id: string): Promise<boolean> {
      const stocked = await inStock(case_id, fitProducts);
      return step(db, case_id, 'shortlist', z.boolean(), async (scope) => {
        if (stateOf(scope).resolution !== null) return false;
        const shortlist = (await passPriceGate(scope, stocked.slice(0, MOST_JUDGED))).slice(0, MOST_SHORTLISTED);
        updateState(scope, { shortlist });
        const picked = (await savedChoiceFor(scope))?.substitute_sku;
        return shortlist.length > 0 && stateOf(scope).follows_case_id === null && shortlist[0]?.sku !== picked;
      });
    },

    rankCandidates: (case_id: string): Promise<void> =>
      modelStep(dependencies, case_id, 'rank', {
        task: rankSubstitutesTask,
        async input(scope) {
          const { sku, name, shortlist } = stateOf(scope);
          if (shortlist.length === 0) return null;
          const answers = await answersBefore(scope);
          return {
            missing: { sku, name, pack_size: (await originalOf(scope))?.pack_size ?? null },
            shortlist: shortlist.map((goods) => ({
              sku: goods.sku,
              name: goods.name,
              pack_size: goods.pack_size,
              ...(answers.has(goods.sku) && {
                offered: answers.get(goods.sku)?.offered,
                accepted: answers.get(goods.sku)?.accepted,
              }),
            })),
            language: await languageOf(scope),
          };
        },
        async apply(scope, answer) {
          if (!answer?.answered) return;
          // The shortlist is gone once the customer has been asked, so an answer that comes too late picks nothing.
          const candidates = answer.output.picks.flatMap(({ sku, why }) => {
            const picked = stateOf(scope).shortlist.find((goods) => goods.sku === sku);
            return picked ? [{ ...asCandidate(picked), why: isPlainReason(why) ? why.trim() : picked.why }] : [];
          });
          if (candidates.length > 0) updateState(scope, { candidates, ranked_by: answer.model });
        },
      }),

    candidatesStillInStock: async (case_id: string): Promise<string[]> =>
      (await inStock(case_id, async (scope) => stateOf(scope).candidates)).map(({ sku }) => sku),
  };
}
