import { DefectClassification } from '../../../../../policy/contracts/model.ts';
import { type ModelTask, numberedPhotos } from '../../../../model/task.ts';
import type { ProductPhotos } from './assess-condition.ts';

export interface DefectEvidence extends ProductPhotos {
  /** Absent when the defect was suspected from the photos, not claimed. */
  fault_description?: string | null;
}

export const classifyDefect: ModelTask<DefectEvidence, DefectClassification> = {
  name: 'classify_defect',
  tier: 'standard',
  system: `You classify a reported fault in a returned product from photos. It may be anything that a shop sells, and product_name says what. \
Shop staff and the supplier will read your finding.

The description of the fault tells you where to look. It is a claim, not proof: name only a fault that you can see. \
If there are several, name the most serious.
Choose wear_and_tear for what ordinary use explains, accidental_damage for cuts, burns, bites, spills and the like, \
and no_fault_found when nothing is visibly wrong. Every other type blames materials or workmanship. \
Types and angles that name a part of a shoe are for footwear only; other_defect serves where no type fits, and \
whole_pair means the whole product.

Keep your confidence low when use and a defect explain the damage equally well, or when the fault would not show \
in a photo, as with a squeak or a leak. Each missing angle sends someone back to take a photo, so list only those \
that could change your finding.
If the photos plainly do not show the named product, then shows_product is false, fault_type is \
no_fault_found and confidence is 0.
Write the explanation in English. Mention no person, price or remedy.`,
  content: ({ product_name, photos, fault_description }) => [
    ...numberedPhotos(photos),
    { type: 'data', name: 'product_name', text: product_name },
    { type: 'data', name: 'fault_description', text: fault_description ?? '' },
    { type: 'instruction', text: 'Classify the fault in this product.' },
  ],
  output: DefectClassification,
  max_output_tokens: 400,
  timeout_s: 40,
  sample: (picture) => ({ product_name: 'Rain jacket', photos: [picture], fault_description: 'The zip has come off' }),
  check: ({ shows_product, fault_type }, { photos }) =>
    shows_product ? photos.length > 0 : fault_type === 'no_fault_found',
  offline: () => null,
};
