import { z } from 'zod';
import { id } from '../../../../../policy/contracts/common.ts';
import type { ConfirmTool } from '../tool.ts';
import { prepareRefund } from './prepare-refund.ts';

export const confirmRefund: ConfirmTool = {
  name: 'confirm_refund',
  class: 'irreversible',
  confirms: prepareRefund.name,
  description:
    'Irreversible. After a plain yes in a later turn, carries out the prepared refund and its whole proposal.',
  input: z.object({ order_id: id.nullish() }),
};
