import { ConditionAssessment } from '../../../../../policy/contracts/model.ts';
import { type ModelTask, numberedPhotos } from '../../../../model/task.ts';

export interface ProductPhotos {
  product_name: string;
  /** JPEG. */
  photos: Buffer[];
}

/** Is not told what the associate said, since it serves as a second opinion. */
export const assessCondition: ModelTask<ProductPhotos, ConditionAssessment> = {
  name: 'assess_condition',
  tier: 'standard',
  system: `You judge the condition of a returned product from photos. It may be anything that a shop sells, and \
product_name says what.

Wear is what use leaves on such a product: dirt, abrasion, set creases, pilling, stains, scratches or residue. \
Faint marks from unpacking it or trying it on are not wear, and neither is a factory-distressed finish.
A defect is a failure of materials or workmanship, such as an open seam, a sole coming away, a cracked housing or a \
broken fastener. Damage from use or an accident is not one.

Judge only what is visible. Lower your confidence when the parts that wear first are hidden or the photos are unclear.
If the photos plainly do not show the named product, then shows_product, is_worn and defect_suspected are false and \
both numbers are 0.`,
  content: ({ product_name, photos }) => [
    ...numberedPhotos(photos),
    { type: 'data', name: 'product_name', text: product_name },
    { type: 'instruction', text: 'Assess the condition of this product.' },
  ],
  output: ConditionAssessment,
  max_output_tokens: 200,
  timeout_s: 30,
  sample: (picture) => ({ product_name: 'Rain jacket', photos: [picture] }),
  check: ({ shows_product, is_worn, defect_suspected }, { photos }) =>
    shows_product ? photos.length > 0 : !is_worn && !defect_suspected,
  offline: () => null,
};
