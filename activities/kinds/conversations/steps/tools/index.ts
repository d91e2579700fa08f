import type { Tool, WriteTool } from '../tool.ts';
import { cancelOrder } from './cancel-order.ts';
import { changeCustomerAddress } from './change-customer-address.ts';
import { changeOrderAddress } from './change-order-address.ts';
import { changeOrderItems } from './change-order-items.ts';
import { checkInventory } from './check-inventory.ts';
import { confirmRefund } from './confirm-refund.ts';
import { createReturnLabel } from './create-return-label.ts';
import { endConversation } from './end-conversation.ts';
import { exchangeItems } from './exchange-items.ts';
import { findProducts } from './find-products.ts';
import { getCustomer } from './get-customer.ts';
import { getOrder } from './get-order.ts';
import { handoffToHuman } from './handoff-to-human.ts';
import { offerChoices } from './offer-choices.ts';
import { prepareRefund } from './prepare-refund.ts';
import { reshipOrder } from './reship-order.ts';
import { searchPolicy } from './search-policy.ts';
import { sendVerificationCode } from './send-verification-code.ts';
import { showReturns } from './show-returns.ts';
import { trackShipment } from './track-shipment.ts';

/** A new tool is a file in this folder and a line here. */
export const TOOLS: Tool[] = [
  getOrder,
  trackShipment,
  checkInventory,
  findProducts,
  getCustomer,
  searchPolicy,
  createReturnLabel,
  reshipOrder,
  prepareRefund,
  confirmRefund,
  exchangeItems,
  cancelOrder,
  changeOrderItems,
  changeOrderAddress,
  changeCustomerAddress,
  showReturns,
  offerChoices,
  sendVerificationCode,
  handoffToHuman,
  endConversation,
];

export const toolNamed = (name: string): Tool | undefined => TOOLS.find((tool) => tool.name === name);

export function writeToolNamed(name: string): WriteTool | undefined {
  const tool = toolNamed(name);
  return tool && 'plan' in tool ? tool : undefined;
}
