import { useQuery } from '@tanstack/react-query';
import type { PortalFront, PortalOrder } from '../../../../policy/contracts/portal.ts';
import { path } from '../../../sdk/transport.ts';
import { useDraft } from '../../lib/drafts.ts';
import { Frame, useReader, Waiting } from '../frame.tsx';
import { clientFor, isExpired } from '../link.ts';
import { ChooseItems } from './choose-items.tsx';
import { FindOrder, TypeCode } from './find-order.tsx';
import { NO_VISIT, type PortalVisit, VISIT } from './visit.ts';

export function Portal({ shop_id }: { shop_id: string }) {
  const url = path`/v1/customer/portals/${shop_id}`;
  const { data: shop, error } = useQuery({
    queryKey: [url],
    queryFn: () => clientFor('').get<PortalFront>(url),
    staleTime: 'static',
  });
  return (
    <Frame shop={shop} prefer={new URLSearchParams(location.search).getAll('language')}>
      {shop ? <Steps url={url} shop={shop} /> : <Waiting error={error} />}
    </Frame>
  );
}

function Steps({ url, shop }: { url: string; shop: PortalFront }) {
  const { portal: words } = useReader().words;
  const asks_withdrawal = shop.withdrawal && new URLSearchParams(location.search).has('withdraw');
  const [visit, setVisit] = useDraft<PortalVisit>(`visit ${url}`, {
    ...NO_VISIT,
    purpose: asks_withdrawal ? 'withdraw' : 'return',
  });
  const order = useQuery({
    queryKey: [VISIT, visit.token],
    queryFn: () => clientFor(visit.token).get<PortalOrder>(`${VISIT}/order`),
    enabled: visit.verified,
  });
  const again = (
    <button className="plain" onClick={() => setVisit({ ...NO_VISIT, purpose: visit.purpose })}>
      {words.start_again}
    </button>
  );

  if (!shop.sends_codes)
    return (
      <section className="card status">
        <h1>{words.titles[visit.purpose]}</h1>
        <p>{words.not_open}</p>
      </section>
    );
  if (!visit.token) return <FindOrder url={url} may_withdraw={shop.withdrawal} visit={visit} onChange={setVisit} />;
  if (!visit.verified)
    return (
      <>
        <TypeCode visit={visit} onVerified={() => setVisit({ ...visit, verified: true })} />
        {again}
      </>
    );
  if (isExpired(order.error))
    return (
      <>
        <p className="trouble" role="alert">
          {words.visit_ended}
        </p>
        {again}
      </>
    );
  return (
    <>
      {order.data ? <ChooseItems visit={visit} order={order.data} /> : <Waiting error={order.error} />}
      {again}
    </>
  );
}
