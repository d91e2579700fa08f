import { Button, Group, Stack } from '@mantine/core';
import { FileDown } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CaseSummary } from '../../../policy/contracts/cases.ts';
import { fileUrl } from '../lib/api.ts';
import { type Formats, useFormat } from '../lib/format.ts';
import { useLocations } from '../lib/locations.ts';
import { useNames } from '../lib/names.ts';
import { duration, words } from '../lib/words.ts';
import { Facts } from '../ui/page.tsx';
import { Photos } from '../ui/photos.tsx';
import { CaseLink } from './labels.tsx';
import { exchangeOf, returnState, useCaseRequest, useReturnedGoods } from './state.ts';

/** What a workflow keeps to find its own way. */
const PLUMBING =
  /(_ids?|_ref)$|^(weighed|recheck_at|told_eta|answered_minor|proposed_minor|ran_its_course|reopened|model_is_out|found_all|alerts|finding|taken_by|by_saved_choice)$/;

/** Any kind's own fields, by the API's naming conventions. Lists and nested records are for that kind's own screen. */
function plainFacts(state: object, format: Formats): Record<string, ReactNode> {
  const facts = Object.entries(state).flatMap(([field, value]: [string, unknown]): [string, string][] => {
    if (PLUMBING.test(field)) return [];
    if (typeof value === 'boolean') return value ? [[field, 'Yes']] : [];
    if (typeof value === 'number') {
      if (field === 'resolution_time') return [[field, duration(value)]];
      if (field.endsWith('_minor')) return [[field.slice(0, -6), format.money(value)]];
      return [field.endsWith('_seconds') ? [field.slice(0, -8), duration(value)] : [field, format.number(value)]];
    }
    if (typeof value !== 'string') return [];
    if (/^\d{4}-\d\d-\d\d(T.+)?$/.test(value) && !Number.isNaN(Date.parse(value)))
      return [[field, value.includes('T') ? format.dateTime(value) : format.date(value)]];
    return [[field, field !== 'sku' && /^([a-z_]+|[A-Z_]+)$/.test(value) ? words(value.toLowerCase()) : value]];
  });
  return Object.fromEntries(facts.map(([field, value]) => [words(field), value]));
}

const linkTo = (id: unknown) =>
  typeof id === 'string' && <CaseLink of={{ id, reference: id.slice(-8).toUpperCase() }} />;

export function Details({ of, cols = 2, photos = true }: { of: CaseSummary; cols?: number; photos?: boolean }) {
  const { supplier } = useNames();
  const format = useFormat();
  const { nameOf } = useLocations();
  const request = useCaseRequest(of.id).data ?? {};
  const goods = useReturnedGoods(of);
  const state = returnState(of);
  const { defect_classification: defect, condition_verdict: verdict } = state;
  const photo_ids = state.photo_file_ids ?? request.photo_file_ids ?? [];
  const came_to_nothing = ['rejected', 'expired', 'refused', 'cancelled'].includes(of.outcome ?? '');
  const ofItems = (field: 'reason' | 'condition' | 'resolution') =>
    [...new Set(request.items?.flatMap((item) => item[field] ?? request[field] ?? []))].map(words).join(', ');
  const sure = (confidence: number) => `${format.percent(confidence)} sure`;

  const opened = (of.state['return_case_ids'] ?? []) as string[];
  const own =
    of.kind === 'return'
      ? {
          Goods: goods.join('\n'),
          Reason: ofItems('reason'),
          'Comes back': state.method && state.method !== 'in_hand' && words(state.method),
          'Withdrawal, due by': state.withdrawal && format.date(state.withdrawal.refund_due_at),
          'Opened from': linkTo(state.opened_from_id),
          Arrived:
            state.method !== 'in_hand' &&
            state.received
              ?.map(({ qty, sku, condition }) => `${qty} × ${sku}${condition ? `, ${condition}` : ''}`)
              .join('\n'),
          [came_to_nothing ? 'Asked for' : 'Resolution']:
            new Set(request.items?.map((item) => item.resolution ?? request.resolution)).size > 1
              ? ofItems('resolution')
              : state.resolution_type && words(state.resolution_type),
          Condition: ofItems('condition'),
          'Proof of purchase': state.proof_verified ? 'Verified' : 'Not verified',
          'Authorised by': !came_to_nothing && state.cap_authorization && words(state.cap_authorization),
          'In exchange': exchangeOf(of)
            ?.wanted.map(({ qty, name }) => `${qty} × ${name}`)
            .join('\n'),
          'Stock from': exchangeOf(of) && nameOf(state.stock_source_store_id ?? null),
          'Model on the condition': verdict && `${verdict.is_worn ? 'Worn' : 'Unworn'}, ${sure(verdict.confidence)}`,
          'Model on the fault':
            defect && `${words(defect.fault_type)}, ${sure(defect.confidence)}. ${defect.explanation}`,
          'Supplier claim': state.supplier_claim_id && (
            <>
              {linkTo(state.supplier_claim_id)} {state.rma_status}
            </>
          ),
        }
      : {
          Goods: request.lines?.map(({ qty, name }) => `${qty} × ${name}`).join('\n'),
          Supplier: supplier(request.supplier_id),
          Fault: request.fault_type && [words(request.fault_type), request.explanation].filter(Boolean).join('. '),
          'Confirmed by': request.confirmed_by && words(request.confirmed_by),
          Return: linkTo(request.return_id),
          Returns: opened.length > 0 && (
            <Group gap="xs">
              {opened.map((id) => (
                <span key={id}>{linkTo(id)}</span>
              ))}
            </Group>
          ),
          ...plainFacts({ ...of.state, rma_status: null }, format),
        };
  return (
    <Stack>
      <Facts
        cols={cols}
        facts={{
          Location: nameOf(of.location_id),
          Order: of.order_id,
          ...own,
          'The fault, as described': request.fault_description,
        }}
      />
      {photos && photo_ids.length > 0 && <Photos ids={photo_ids} />}
      <Documents of={of} receipts={request.receipt_file_ids} />
    </Stack>
  );
}

const DOCUMENTS = {
  replacement_proof_ref: 'Proof of purchase',
  transfer_manifest_ref: 'Transfer manifest',
  slip_ref: 'Return slip',
  evidence_ref: 'Evidence package',
};

export function Documents({ of, receipts = [] }: { of: CaseSummary; receipts?: string[] }) {
  const files = [
    ...Object.entries(DOCUMENTS).map(([field, label]) => ({ id: of.state[field], label })),
    { id: returnState(of).label?.file_id, label: 'Return label' },
    ...receipts.map((id, index) => ({ id, label: `Receipt ${index + 1}` })),
  ].flatMap(({ id, label }) => (typeof id === 'string' ? [{ id, label }] : []));
  if (files.length === 0) return null;
  return (
    <Group gap="xs">
      {files.map(({ id, label }) => (
        <Button
          key={id}
          component="a"
          href={fileUrl(id)}
          download
          variant="default"
          leftSection={<FileDown size={16} />}
        >
          {label}
        </Button>
      ))}
    </Group>
  );
}
