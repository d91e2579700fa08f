import type { z } from 'zod';
import { installation, perTenant } from '../../workers/settings.ts';
import { code, defaultOf, fieldsOf, meaningOf, schemaOf, table } from './markdown.ts';

const variables = (group: z.ZodObject) =>
  table(
    ['Variable', 'Default', 'Meaning'],
    fieldsOf(schemaOf(group)).map(([name, schema]) => [code(name), defaultOf(schema), meaningOf(name, schema)]),
  );

export const settings = () => [
  '# Settings',
  'Settings are environment variables, and every process needs the same ones. A wrong one stops the start and is named.',
  '## For the installation',
  variables(installation),
  '## For each tenant',
  "These apply to every tenant. Put a tenant's name in front for that one alone, as in `SALLIE_STRIPE_SECRET_KEY`. A [connector](../connectors/README.md) turns on when its variables are set, and the start names one that is half set.",
  variables(perTenant),
];
