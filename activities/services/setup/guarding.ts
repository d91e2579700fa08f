import type { Transport } from '../../connectors/capabilities/messaging.ts';
import type { Handler } from '../../connectors/capabilities/operations.ts';
import { guarded, type Guards, ProviderAway } from '../../connectors/guard.ts';
import type { Connectors } from '../../connectors/index.ts';
import type { ChosenShop, Shop } from '../../connectors/shop.ts';

// Every connector gets its bound and its breaker here, so none has to know of them.

const mapValues = <Value>(object: Partial<Record<string, Value>>, change: (value: Value) => Value) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, value && change(value)]));

export function guardConnectors(guards: Guards, connectors: Connectors): Connectors {
  const guardTransport = (tenant_id: string, transport: Transport): Transport => ({
    ...transport,
    send: (...sending) =>
      guards(tenant_id, transport.name)(
        () => transport.send(...sending),
        ({ status }) => status === 'busy',
      ).catch((error: unknown) => {
        if (!(error instanceof ProviderAway)) throw error;
        return { status: 'busy', code: error.code, retry_after_ms: error.retry_after_ms };
      }),
  });

  return {
    ...connectors,
    payments: (tenant) =>
      connectors.payments(tenant).map((provider) => {
        if (provider.local) return provider;
        const guard = guards(tenant.id, provider.name);
        const links = provider.links && guarded(guard, provider.links, 'create', 'find', 'paymentOf', 'close');
        return { ...guarded(guard, provider, 'refund', 'findRefund', 'refundsOfPayment'), links };
      }),
    transports: (tenant) => mapValues(connectors.transports(tenant), (each) => guardTransport(tenant.id, each)),
    translator(tenant) {
      const translate = connectors.translator(tenant);
      return translate && ((...words) => guards(tenant.id, 'translator')(() => translate(...words)));
    },
    carrier(tenant) {
      const carrier = connectors.carrier(tenant);
      return carrier && guarded(guards(tenant.id, carrier.name), carrier, 'track', 'prepareReturn', 'buyLabel');
    },
  };
}

export function guardShop(guards: Guards, tenant_id: string, shop: ChosenShop): ChosenShop {
  function guardSystem<System extends Shop[keyof Shop]>(system: System, ...reads: (keyof System)[]): System {
    if (system.name === 'builtin') return system;
    const guard = guards(tenant_id, system.name);
    const operations = mapValues<Handler<never>>(system.operations, (each) => guarded(guard, each, 'send', 'find'));
    return { ...guarded(guard, system, ...reads), operations };
  }
  const { sales, stock, store } = shop;
  return {
    ...shop,
    sales: guardSystem(sales, 'search'),
    stock: guardSystem(stock, 'available'),
    store: guardSystem(store),
  };
}
