import type { z } from 'zod';
import { caseEvent } from '../../policy/contracts/events.ts';
import { WEBHOOK_EVENTS } from '../../policy/contracts/webhook-events.ts';
import { specialistAction } from '../../policy/conversations/contracts.ts';
import { code, fieldsOf, meaningOf, schemaOf, table } from './markdown.ts';

const SHARED = new Set(['event_id', 'type', 'note', 'case_id', 'case_kind', 'location_id:webhook', 'order_id:webhook']);

function row(name: string, type: z.ZodType, sort = ''): string[] {
  const schema = schemaOf(type);
  const fields = fieldsOf(schema)
    .filter(([field]) => !SHARED.has(field) && !SHARED.has(`${field}:${sort}`))
    .map(([field, { description, enum: choices }]) => {
      const said = description ?? choices?.map(code).join(', ');
      return said && !said.startsWith('Minor units') ? `${code(field)}: ${said}` : code(field);
    });
  return [code(name), meaningOf(name, schema), fields.join('<br>')];
}

const HEADINGS = ['`type`', 'Meaning', 'Fields'];
const byType = (options: readonly z.ZodObject<{ type: z.ZodLiteral<string> }>[]) =>
  table(
    HEADINGS,
    options.map((option) => row(option.shape.type.value, option)),
  );

export const events = () => [
  '# Events',
  '## Events that you send to a case',
  '`POST /v1/cases/{id}/events` takes your own `event_id`, a `type` and an optional `note`. A case refuses one that it cannot use, and says why.',
  byType(caseEvent.options),
  "## A specialist's actions",
  '`POST /v1/conversations/{id}/actions` takes an `event_id` and a `type`.',
  byType(specialistAction.options),
  '## Events that Makegood sends',
  "A [webhook](../connectors/webhooks.md)'s `data` holds ids, codes and amounts, and never names the customer. All but the test also have `case_id`, `case_kind`, `location_id` and `order_id`. `GET /v1/webhook-event-types` gives each body's JSON Schema.",
  table(
    HEADINGS,
    Object.entries(WEBHOOK_EVENTS).map(([name, type]) => row(name, type, 'webhook')),
  ),
];
