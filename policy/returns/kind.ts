import type { KindFacts } from '../kind-facts.ts';
import { defectTemplates } from './defect-messages.ts';
import { exchangeTemplates } from './exchange-messages.ts';
import { returnTemplates } from './messages.ts';
import { parcelTemplates } from './parcel-messages.ts';

export const returnCaseFacts = {
  listed: 1,
  workflow: 'returnCase',
  at_counter: true,
  worked_by: ['integration', 'associate', 'supervisor', 'specialist'],
  receives_parcels: true,
  alert_role: 'supervisor',
  customers: 'one',
  takes_photos: true,
  outcomes: ['refunded', 'store_credit', 'exchanged', 'accepted_unpaid', 'rejected', 'expired', 'refused'],
  reasons: [
    'not_delivered',
    'possible_credit_note',
    'outside_warranty',
    'outside_window',
    'condition_disputed',
    'worn',
    'damaged',
    'review',
    'parcel_missing',
    'other_goods',
    'withdrawal',
    'ineligible_category',
    'gift_card',
    'unpriced_offer',
    'resolution_not_offered',
    'photos_received',
    'no_match',
    'partial_match',
    'multiple_matches',
    'card_only_match',
    'defect_inspection',
    'stock_unavailable',
  ],
  messages: { ...returnTemplates, ...exchangeTemplates, ...defectTemplates, ...parcelTemplates },
} as const satisfies KindFacts;
