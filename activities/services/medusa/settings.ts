import { z } from 'zod';
import { baseUrl, locationPairs, secret, timeoutUpTo } from '../../connectors/settings.ts';

export const medusaVariables = {
  MEDUSA_URL: baseUrl,
  MEDUSA_API_KEY: secret,
  MEDUSA_SALES_CHANNEL: z
    .string()
    .trim()
    .regex(/^sc_\w+$/, "must be a sales channel's id, which starts with sc_")
    .optional(),
  MEDUSA_LOCATIONS: locationPairs(/sloc_\w+/, 'sloc_01ABC').default([]),
  MEDUSA_ONLINE_LOCATION: z.string().trim().optional(),
  MEDUSA_POLL_EVERY: timeoutUpTo('600s').prefault('60s'),
  MEDUSA_TIMEOUT: timeoutUpTo('10s').prefault('8s'),
};
