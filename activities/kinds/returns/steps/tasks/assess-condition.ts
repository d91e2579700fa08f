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
  system: `You judge the condition of returned footwear from photos taken at a shop counter.

Signs of wear are dirt or abrasion on the outsole, set creases across the toe, an imprinted insole, scuffs and stains. \
Faint marks from trying a pair on indoors are not wear, and neither is a factory-distressed finish.
A defect is a failure of materials or workmanship, such as a sole coming away, an open seam or a broken fastener. \
Damage from use or an accident is not one.

Judge only what is visible. Lower your confidence when the outsoles are hidden or the photos are unclear.
If the photos show no footwear, or plainly not the named product, then shows_product, is_worn and defect_suspected \
are false and both numbers are 0.`,
  content: ({ product_name, photos }) => [
    ...numberedPhotos(photos),
    { type: 'data', name: 'product_name', text: product_name },
    { type: 'instruction', text: 'Assess the condition of this pair.' },
  ],
  output: ConditionAssessment,
  max_output_tokens: 200,
  check: ({ shows_product, is_worn, defect_suspected }, { photos }) =>
    shows_product ? photos.length > 0 : !is_worn && !defect_suspected,
  offline: () => null,
};
