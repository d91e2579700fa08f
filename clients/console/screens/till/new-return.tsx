import { Button, Grid, Stack, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useRef } from 'react';
import { countOf } from '../../../../policy/words.ts';
import type { SaleSearch, SaleView } from '../../../../policy/contracts/till.ts';
import type { QuoteView } from '../../../../policy/returns/contracts.ts';
import { claimsDefect } from '../../../../policy/returns/defects.ts';
import { isMixed, itemsOf, leadResolution } from '../../../../policy/returns/items.ts';
import { contactFrom } from '../../case/customer-steps.tsx';
import { ReceiveParcel } from '../../case/receive-parcel.tsx';
import { useParcels } from '../../case/return-steps.tsx';
import { api } from '../../lib/api.ts';
import type { FormOf } from '../../lib/form.ts';
import { useFormat } from '../../lib/format.ts';
import { useLocations } from '../../lib/locations.ts';
import { useAll } from '../../lib/queries.ts';
import { Section } from '../../ui/page.tsx';
import { PhotoPicker } from '../../ui/photos.tsx';
import { Loaded, Problem } from '../../ui/states.tsx';
import { Quiet } from '../../ui/text.tsx';
import { NoApprover } from '../queue/no-approver.tsx';
import { type Basket, fromOtherSales, goodsOf, namedSale, pickedOf, quoteRequestOf } from './basket.ts';
import type { EarlyScans } from './early-scans.ts';
import { Items } from './items.tsx';
import type { OpenReturn } from './open-return.ts';
import { Quote } from './quote.tsx';
import { Wishes } from './wishes.tsx';

/** Goods of another sale, which wait for this return to be done. */
export interface NextReturn {
  search: SaleSearch;
  picked: Basket['picked'];
  names: string[];
}

interface Props {
  search: SaleSearch;
  location_id: string;
  form: FormOf<Basket>;
  open: OpenReturn;
  onLeave: () => void;
  onNext: (next: NextReturn | null) => void;
  /** An announced return has been completed. */
  onReceived: (case_id: string) => void;
  early: EarlyScans;
}

export function NewReturn(props: Props) {
  const has_clues = Object.keys(props.search).length > 0;
  const sales = useAll<SaleView>(has_clues ? '/v1/sales' : null, props.search);
  if (!has_clues) return <Counter {...props} sales={[]} />;
  return (
    <>
      <Loaded query={sales} quiet>
        {(found) => <Counter {...props} sales={found} />}
      </Loaded>
      {sales.isLoadingError && (
        <Button variant="default" mr="auto" onClick={props.onLeave}>
          Start again
        </Button>
      )}
    </>
  );
}

function Counter({
  search,
  sales,
  location_id,
  form,
  open,
  onLeave,
  onNext,
  onReceived,
  early,
}: Props & { sales: SaleView[] }) {
  const { date, money } = useFormat();
  const locations = useLocations();
  const { values: basket, set, field } = form;

  const sale = namedSale(search, sales);
  const goods = [...goodsOf(search, sales), ...basket.extra];
  const picked = pickedOf(basket, goods);
  const request = quoteRequestOf(location_id, search, sales, goods, basket);
  const items = itemsOf(request);
  const [is_defect, is_exchange] = [
    items.some(claimsDefect) || basket.reason === 'defect',
    items.some(({ resolution }) => resolution === 'exchange'),
  ];
  const later = fromOtherSales(sales, goods, basket);
  const announced = useParcels(sale?.order_id).data?.filter(({ is_late }) => !is_late) ?? [];
  const has_items = request.items.length > 0;
  const has_clues = Object.keys(search).length > 0;
  // Only the return itself reads a receipt, so there is no quote before it.
  const by_receipt = !sale && (basket.receipt_file_ids.length > 0 || !has_clues);
  const quote = useQuery({
    queryKey: ['quote', request],
    queryFn: () => api.post<QuoteView>('/v1/returns/quote', request),
    enabled: has_items && !by_receipt,
    gcTime: 0,
  });

  function send() {
    onNext(
      later.length > 0
        ? {
            search,
            picked: Object.fromEntries(later.map(({ key }) => [key, picked[key]])),
            names: later.map(({ name }) => name),
          }
        : null,
    );
    open.run({
      ...request,
      told_in_person: true,
      photo_file_ids: basket.photo_file_ids,
      receipt_file_ids: basket.receipt_file_ids,
      fault_description: (is_defect && basket.fault_description.trim()) || null,
      collect_location_id: (is_exchange && basket.collect_location_id) || null,
      contact: basket.contact.trim() ? contactFrom(basket.contact) : null,
      kept_photo_ids: basket.kept_photo_ids,
    });
  }
  const confirm = useRef<HTMLButtonElement>(null);
  const ready = has_items && (by_receipt ? basket.receipt_file_ids.length > 0 : quote.isSuccess);

  function verb({ route, amount_minor }: QuoteView): string {
    if (is_defect) return 'Report the defect';
    if (route === 'approval') return 'Ask a supervisor';
    if (isMixed(items)) return 'Confirm these choices';
    if (is_exchange) return 'Hold and exchange';
    return `${leadResolution(items) === 'refund' ? 'Refund' : 'Give store credit of'} ${money(amount_minor ?? 0)}`;
  }

  return (
    <Grid gap="lg">
      <Grid.Col span={{ base: 12, sm: 7.5 }}>
        <Stack gap="lg" inert={open.pending}>
          {announced.map((parcel) => (
            <Section
              key={parcel.case_id}
              title={`Return ${parcel.reference} was announced`}
              description="Count what the customer has brought, and it is completed here."
            >
              <ReceiveParcel parcel={parcel} location_id={location_id} scans onDone={({ id }) => onReceived(id)} />
            </Section>
          ))}
          <Section
            title={
              sale
                ? `Receipt ${sale.receipt_number ?? sale.order_id}`
                : has_clues
                  ? `${countOf(sales.length, 'sale')} found`
                  : 'What was brought back'
            }
            description={
              sale
                ? `${locations.nameOf(sale.location_id)}, ${date(sale.placed_at)}`
                : 'Pick or scan what was brought back. If the sale stays in doubt, a supervisor decides.'
            }
            actions={
              <Button variant="subtle" color="gray" onClick={onLeave}>
                Start again
              </Button>
            }
          >
            <Items
              goods={goods}
              basket={basket}
              setBasket={set}
              any_product={!search.number}
              early={early}
              onFinished={() => confirm.current?.focus()}
            />
            {later.length > 0 && (
              <Quiet>
                {later.map(({ name }) => name).join(', ')} is from another sale, and follows as a return of its own.
              </Quiet>
            )}
            {!search.number && (
              <PhotoPicker
                of_receipt
                ids={basket.receipt_file_ids}
                onChange={(update) => set((now) => ({ receipt_file_ids: update(now.receipt_file_ids) }))}
              />
            )}
          </Section>
          <Wishes form={form} goods={goods} location_id={location_id} is_defect={is_defect} is_exchange={is_exchange} />
        </Stack>
      </Grid.Col>
      <Grid.Col span={{ base: 12, sm: 4.5 }}>
        <Stack pos="sticky" top={72}>
          <Section title="Quote">
            <div aria-live="polite">
              {by_receipt ? (
                <Quiet>
                  The photo of the receipt is read first. If it leaves the sale in doubt, a supervisor decides.
                </Quiet>
              ) : has_items ? (
                <Loaded query={quote} quiet>
                  {(data) => <Quote quote={data} is_exchange={leadResolution(items) === 'exchange'} />}
                </Loaded>
              ) : (
                <Quiet>Pick an item to see what comes back.</Quiet>
              )}
            </div>
            {has_items && quote.data?.route === 'approval' && <NoApprover location_id={request.location_id} />}
            <TextInput
              label="Email or phone for updates"
              description={basket.gift ? 'Of whoever brings the gift back' : 'Only if it is not on file'}
              autoComplete="off"
              {...field('contact')}
            />
            <Problem error={open.error} />
            {/* Never `disabled`, so that it can take the focus while the quote is on its way. */}
            <Button
              ref={confirm}
              size="lg"
              px="xs"
              fz="md"
              aria-disabled={!ready}
              data-disabled={!ready || undefined}
              loading={open.pending}
              onClick={() => ready && send()}
            >
              {by_receipt ? 'Send the receipt' : quote.data && has_items ? verb(quote.data) : 'Confirm'}
            </Button>
          </Section>
        </Stack>
      </Grid.Col>
    </Grid>
  );
}
