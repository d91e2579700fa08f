import { z } from 'zod';
import type { Address } from '../../../policy/contracts/common.ts';
import { readWithinLimit } from '../../files/download.ts';
import type { BoughtLabel, Party, Refused, ReturnParcel } from '../capabilities/carrier.ts';
import { codeOf } from '../capabilities/messaging.ts';
import { answerTo, type EasyPost } from './api.ts';

const GRAMS_PER_OUNCE = 28.349523125;
const MAX_LABEL_BYTES = 5 * 2 ** 20;

const rate = z.object({ id: z.string(), carrier: z.string(), service: z.string(), rate: z.coerce.number() });
const shipment = z.object({
  id: z.string().regex(/^shp_\w+$/),
  mode: z.string(),
  rates: z.array(rate),
  selected_rate: rate.nullish(),
  tracking_code: z.string().nullish(),
  postage_label: z.object({ label_url: z.url(), label_pdf_url: z.url().nullish() }).nullish(),
});
type Shipment = z.infer<typeof shipment>;

const addressOf = ({ name, phone }: Party, { line1, line2, city, region, postal_code, country }: Address) => ({
  name,
  phone,
  street1: line1,
  street2: line2,
  city,
  state: region,
  zip: postal_code,
  country,
});

export async function prepareReturn({ client }: EasyPost, { key, customer, shop, weight_g }: ReturnParcel) {
  if (!customer.address) return { refused: "the customer's address is not known" };
  if (!shop.address) return { refused: 'the location that takes returns has no address' };
  const creating = client.Shipment.create({
    reference: key,
    is_return: true,
    // As on the way out: EasyPost swaps the two for a return.
    to_address: addressOf(customer, customer.address),
    from_address: addressOf(shop, shop.address),
    parcel: { weight: Math.ceil((weight_g / GRAMS_PER_OUNCE) * 10) / 10 },
    options: { label_format: 'PDF' },
  });
  const created = await answerTo(creating, shipment);
  return 'refused' in created ? created : { shipment_ref: created.id };
}

/** Buying has no idempotency key, so every try first asks whether an earlier one got through. */
export async function buyLabel(account: EasyPost, shipment_ref: string): Promise<BoughtLabel | Refused> {
  const found = await answerTo(account.client.Shipment.retrieve(shipment_ref), shipment);
  // Not being able to look says nothing of what an earlier try did.
  if ('refused' in found) throw new Error(`EasyPost does not show the shipment (${found.refused})`);
  const bought = found.postage_label ? found : await buyCheapest(account, found);
  if ('refused' in bought) return bought;

  const { postage_label, selected_rate, tracking_code, mode } = bought;
  if (!postage_label || !selected_rate || !tracking_code) throw new Error('EasyPost has not finished the label');
  const url = postage_label.label_pdf_url ?? postage_label.label_url;
  return {
    carrier: selected_rate.carrier,
    tracking_number: tracking_code,
    sandbox: mode === 'test',
    printable: { url, pdf: await fetchLabel(account, url) },
  };
}

async function buyCheapest({ client, context }: EasyPost, { id, rates }: Shipment): Promise<Shipment | Refused> {
  const isAllowed = ({ carrier, service }: Shipment['rates'][number]) =>
    context.length === 0 || [carrier, `${carrier}:${service}`].some((name) => context.includes(name.toLowerCase()));
  const [cheapest] = rates.filter(isAllowed).toSorted((a, b) => a.rate - b.rate);
  if (cheapest) return answerTo(client.Shipment.buy(id, cheapest.id), shipment);
  return { refused: rates.length === 0 ? 'no carrier quoted a rate' : 'no rate is among EASYPOST_SERVICES' };
}

/** The address carries its own permission, so the key stays behind. */
async function fetchLabel({ origin, timeout_ms }: EasyPost, url: string): Promise<Buffer> {
  if (!url.startsWith('https://') && new URL(url).origin !== origin)
    throw new Error('The label is not served over TLS');
  const response = await fetch(url, { redirect: 'manual', signal: AbortSignal.timeout(timeout_ms) }).catch(
    (error: unknown) => {
      throw new Error(`The label could not be fetched (${codeOf(error)})`);
    },
  );
  const bytes = await readWithinLimit(response, MAX_LABEL_BYTES);
  if (response.ok && bytes.subarray(0, 5).toString() === '%PDF-') return bytes;
  throw new Error(`The label's address gave no PDF (HTTP ${response.status})`);
}
