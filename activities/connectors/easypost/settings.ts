import { z } from 'zod';
import { baseUrl, secret, timeoutUpTo } from '../settings.ts';

const SERVICES = 'must list carriers or carrier:service, with commas between, such as FedEx:FEDEX_GROUND,USPS';

export const easyPostVariables = {
  EASYPOST_API_KEY: secret.describe('Turns it on. It spends real money, in a demo tenant too'),
  EASYPOST_WEBHOOK_SECRET: z
    .string()
    .trim()
    .optional()
    .describe('That of your webhook to `PUBLIC_URL/webhooks/easypost/TENANT`'),
  EASYPOST_API_URL: baseUrl.describe("In place of EasyPost's own address"),
  EASYPOST_SERVICES: z
    .string()
    .transform((list) => list.toLowerCase().replaceAll(/\s/g, '').split(',').filter(Boolean))
    .pipe(z.array(z.string().regex(/^\w+(:[\w-]+)?$/, SERVICES)))
    .default([])
    .describe('What may be bought, such as `FedEx:FEDEX_GROUND,USPS`; anything if unset. The cheapest wins'),
  // A label takes up to four calls, and its activity has 30 s.
  EASYPOST_TIMEOUT: timeoutUpTo('7s').prefault('7s').describe('For one call; at most `7s`'),
};
export type EasyPostVariables = z.output<z.ZodObject<typeof easyPostVariables>>;
