import { spellingOf } from '../names.ts';
import type { CreditNote } from './credit-note.ts';

// Each state's GST code, its letters and its name.
const STATES =
  `01 JK Jammu and Kashmir, 02 HP Himachal Pradesh, 03 PB Punjab, 04 CH Chandigarh, 05 UK/UT Uttarakhand, 06 HR Haryana,
  07 DL Delhi, 08 RJ Rajasthan, 09 UP Uttar Pradesh, 10 BR Bihar, 11 SK Sikkim, 12 AR Arunachal Pradesh, 13 NL Nagaland,
  14 MN Manipur, 15 MZ Mizoram, 16 TR Tripura, 17 ML Meghalaya, 18 AS Assam, 19 WB West Bengal, 20 JH Jharkhand,
  21 OD/OR Odisha, 22 CG/CT Chhattisgarh, 23 MP Madhya Pradesh, 24 GJ Gujarat,
  26 DH/DN/DD Dadra and Nagar Haveli and Daman and Diu, 27 MH Maharashtra, 29 KA Karnataka, 30 GA Goa, 31 LD Lakshadweep,
  32 KL Kerala, 33 TN Tamil Nadu, 34 PY Puducherry, 35 AN Andaman and Nicobar Islands, 36 TS/TG Telangana,
  37 AP Andhra Pradesh, 38 LA Ladakh`
    .split(/,\s+/)
    .map((state) => {
      const [code = '', letters = '', ...words] = state.split(' ');
      const name = words.join(' ');
      return { code, name, spellings: [code, name, ...letters.split('/')].map(spellingOf) };
    });

/** Within the seller's state the tax is half central and half the state's. Where we cannot tell, it is left whole. */
export function gstSupply({ sale, policy }: CreditNote): { place: string; taxes: string[] } {
  const own = STATES.find(({ code }) => policy.books.seller?.tax_id.startsWith(code));
  const { region } = sale;
  const state =
    region === null
      ? sale.channel === 'store'
        ? own
        : undefined
      : STATES.find(({ spellings }) => spellings.includes(spellingOf(region)));
  const place = state ? `${state.name} (${state.code})` : (region ?? 'unknown');
  return { place, taxes: !state || !own ? ['GST'] : state === own ? ['CGST', 'SGST'] : ['IGST'] };
}
