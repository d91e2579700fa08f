import { z } from 'zod';
import { baseUrl, locationPairs, secret, timeoutUpTo } from '../../connectors/settings.ts';

export const medusaVariables = {
  MEDUSA_URL: baseUrl.describe("The server's address"),
  MEDUSA_API_KEY: secret.describe('A secret API key'),
  MEDUSA_SALES_CHANNEL: z
    .string()
    .trim()
    .regex(/^sc_\w+$/, "must be a sales channel's id, which starts with sc_")
    .optional()
    .describe("Take only this channel's orders, where one Medusa serves several shops"),
  MEDUSA_LOCATIONS: locationPairs(/sloc_\w+/, 'sloc_01ABC')
    .default([])
    .describe("Ours and Medusa's, as `warehouse=sloc_01ABC`. Others are paired by name, or else added"),
  MEDUSA_ONLINE_LOCATION: z
    .string()
    .trim()
    .optional()
    .describe("Where its orders belong; the tenant's `online` location if unset"),
  MEDUSA_POLL_EVERY: timeoutUpTo('600s').prefault('60s').describe('How often changes are read; at most `600s`'),
  MEDUSA_TIMEOUT: timeoutUpTo('10s').prefault('8s').describe('For one call; at most `10s`'),
};
