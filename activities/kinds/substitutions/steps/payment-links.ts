import type { EventNotice } from '../../../../policy/case-protocol.ts';
import type { LinkRequest, PaymentLinks } from '../../../connectors/capabilities/payments.ts';
import { rethrowIfOurs } from '../../../connectors/own-faults.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { type CaseScope, withCase } from '../../../core/cases/scope.ts';
import { endUnpaid, getLink, type LinkRow, recordLinkPayment, sendLink } from '../record/payment-links.ts';
import { lockItsLedger, wordsFor } from '../record/state.ts';
import { isSupplied } from '../record/surcharge.ts';

export interface LinkReport {
  /** When it expires; null once it is paid or closed. */
  open_until_ms: number | null;
  notice: EventNotice | null;
}

/** What to record, now that the provider has been asked. */
type Effect = ((scope: CaseScope) => Promise<EventNotice | null>) | null;

const hasEnded = ({ status }: LinkRow) => status === 'paid' || status === 'closed';

export function linkFollower({ db, connectors, log }: Pick<Dependencies, 'db' | 'connectors' | 'log'>) {
  /** Never makes a second before it has looked for the first. */
  async function create(links: PaymentLinks, link: LinkRow, request: LinkRequest): Promise<Effect> {
    const earlier = link.calls > 0 ? await links.find(request) : null;
    if (!earlier) await db('payment_links').where({ id: link.id }).increment('calls');
    const made = earlier ?? (await links.create(request));
    return (scope) => ('refused' in made ? endUnpaid(scope, link) : sendLink(scope, link, made));
  }

  /** Closes first and looks after, so that a payment at the last moment is not missed. */
  async function collect(links: PaymentLinks, link: LinkRow, link_ref: string, wanted: boolean): Promise<Effect> {
    if (!wanted) await links.close(link_ref);
    const payment = await links.paymentOf(link_ref);
    if (payment) return (scope) => recordLinkPayment(scope, link, payment);
    return wanted ? null : (scope) => endUnpaid(scope, link);
  }

  /** Takes a payment link one step on: made and sent, paid, or closed because it has expired or its goods have gone. */
  return async function followPaymentLink(link_id: string): Promise<LinkReport> {
    const link = await getLink(db, link_id);
    if (hasEnded(link)) return { open_until_ms: null, notice: null };
    const { tenant, wanted, request } = await withCase(db, link.case_id, async (scope) => {
      const ledger = await lockItsLedger(scope);
      const { substitute, order_id } = wordsFor(scope);
      const description = `Order ${order_id}: the extra cost of ${substitute}`.slice(0, 250);
      return {
        tenant: scope.tenant,
        wanted: scope.now < link.expires_at && isSupplied(scope, ledger),
        request: { key: link.id, amount_minor: link.amount_minor, currency: ledger.order.currency, description },
      };
    });

    async function askProvider(): Promise<Effect> {
      // Nobody has the address of one that was never sent.
      if (link.link_ref === null && !wanted) return (scope) => endUnpaid(scope, link);
      const links = connectors.payments(tenant).find(({ name }) => name === link.provider)?.links;
      if (!links) throw new Error(`${link.provider} is no longer configured`);
      return link.link_ref === null ? create(links, link, request) : collect(links, link, link.link_ref, wanted);
    }
    const effect = await askProvider().catch((err: unknown) => {
      rethrowIfOurs(err);
      log.warn({ err, link_id }, 'No answer about a payment link');
    });
    const notice = effect ? await withCase(db, link.case_id, effect) : null;
    return { open_until_ms: hasEnded(await getLink(db, link_id)) ? null : link.expires_at.getTime(), notice };
  };
}
