import { type Phrase, phrase } from '../messages/render.ts';
import type { Candidate, SavedChoice } from './contracts.ts';

const SKIP = 'skip';
export const optionValue = ({ sku }: Candidate): string => `sku:${sku}`;

const SKIP_WORDS = `skip, skip it, refund, money back, none, neither, nothing, remove, leave it, leave it out, no,
  no thanks, no thank you, nope, none of these, none of them, no substitute, no replacement, dont want, not needed,
  dont substitute, dont replace, overslaan, sla over, laat maar, geld terug, geen, nee, nee bedankt, nahi, nahin,
  nahi chahiye, kuch nahi, koi nahi, mat bhejo, chhod do, chod do, rehne do, hata do, paise wapas, नहीं, नहीं चाहिए,
  कुछ नहीं, कोई नहीं, मत भेजो, छोड़ें, छोड़ दो, छोड़ दें, छोड़ो, रहने दो, हटा दो, स्किप, रिफ़ंड, रिफंड, पैसे वापस`.split(/,\s+/);

/** Only where there is one product to say yes to. */
const YES_WORDS = `yes, yes please, ok, okay, sure, fine, yeah, yep, ja, ja graag, haan, haan ji, theek hai, thik hai,
  हाँ, हां, जी हाँ, ठीक है`.split(/,\s+/);

export const nameWithPack = ({ name, pack_size }: Pick<Candidate, 'name' | 'pack_size'>): string =>
  pack_size && !name.toLowerCase().includes(pack_size.toLowerCase()) ? `${name} ${pack_size}` : name;

function pricePhrase({ difference_minor, verdict }: Candidate): Phrase {
  const amount = { minor: Math.abs(difference_minor) };
  if (difference_minor === 0) return phrase('swap_same_price', {});
  if (difference_minor < 0) return phrase('swap_cheaper', { amount });
  return phrase(verdict === 'ABSORB' ? 'swap_absorbed' : 'swap_dearer', { amount });
}

/** Each option states what it costs, so choosing a dearer one is the customer's consent to that amount. */
export const optionsFor = (candidates: readonly Candidate[]) => [
  ...candidates.map((candidate) => ({
    value: optionValue(candidate),
    label: phrase('option_swap', {
      name: nameWithPack(candidate),
      price: [pricePhrase(candidate)],
      why: candidate.why,
    }),
    words: candidates.length === 1 ? YES_WORDS : [],
  })),
  { value: SKIP, label: phrase('option_skip', {}), words: SKIP_WORDS },
];

/** Nobody has agreed to pay more for a product that they did not name, so a dearer best match is still a question. */
export function chosenBy({ substitute_sku }: SavedChoice, offer: readonly Candidate[]): Candidate | undefined {
  if (substitute_sku) return offer.find(({ sku }) => sku === substitute_sku);
  return offer.slice(0, 1).find(({ difference_minor, verdict }) => difference_minor <= 0 || verdict === 'ABSORB');
}
