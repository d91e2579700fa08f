import type { ImportOptions } from '../../../policy/contracts/imports.ts';
import { spellingOf } from '../../../policy/names.ts';
import { Refusal } from '../../../policy/refusal.ts';
import { splitWords } from '../../../policy/words.ts';
import { quoted, type Table } from '../../files/table/index.ts';
import type { OrderColumns } from './order-columns.ts';

type ColumnName = keyof OrderColumns;

/** Something that decides what an order may pay back, and the headings that may speak of it. */
interface Subject {
  what: string;
  /** Tested on the heading's words, in lower case. */
  heading: RegExp;
  except?: RegExp;
  columns: ColumnName[];
  /** Once this column is read, the other headings can add nothing that goes unnoticed. */
  settled_by?: ColumnName;
}

// A heading belongs to the first that fits.
const SUBJECTS: Subject[] = [
  {
    what: 'refunds',
    heading: /refund|return|credited|credit note|charge ?back|dispute|revers|retour|terugbeta|gecrediteerd/,
    except: /refundable|returnable|returning|policy/,
    columns: ['refunded', 'refunded_qty'],
  },
  { what: 'cancellation', heading: /cancel|void|annul/, columns: ['cancelled_at', 'cancelled'] },
  {
    what: 'whether the order was paid',
    heading: /financial|paid|outstanding|balance|\bdue\b|captured|(?:payment|transaction) ?stat|betaalstatus|betaald/,
    except: /loyalty|points/,
    columns: ['payment_status'],
    settled_by: 'payment_status',
  },
  {
    what: 'whether the order was delivered',
    heading: /^line ?item.*status|fulfilled|shipped|delivered/,
    columns: ['status', 'delivered_at'],
    settled_by: 'status',
  },
  {
    what: "the order's state",
    heading: /status|^(?:order ?)?state$/,
    except: /tax|customer|marketing|loyalty|marital/,
    columns: ['status', 'payment_status'],
  },
  { what: 'whether a row is a refund', heading: /^(?:event|line|row|record|entry|sale) ?type$/, columns: ['type'] },
  {
    what: 'cash rounding',
    heading: /round|afrond/,
    except: /ground|around/,
    columns: ['rounding'],
    settled_by: 'order_total',
  },
  {
    what: 'a discount',
    heading: /discount|korting|(?:coupon|promo\w*) (?:amount|value)/,
    columns: ['line_discount', 'order_discount', 'shipping_discount'],
    settled_by: 'order_total',
  },
  {
    what: 'tax on top of the prices',
    heading: /\b(?:tax|taxes|vat|[cis]?gst|btw)(?:\b|\d|amount)/,
    except: /\b(?:number|no|nr|id|name|code|class|exempt)\b|total|totaal/,
    columns: ['added_tax', 'order_tax'],
    settled_by: 'order_total',
  },
  {
    what: 'what was paid',
    heading: /total|totaal|amount|bedrag|(?:gross|net) ?sales|revenue/,
    except: /weight|qty|quantity|items|points|orders|spent/,
    columns: ['order_total', 'line_total'],
    settled_by: 'order_total',
  },
];

const wordsOf = (heading: string): string => splitWords(heading.replaceAll(/(?<=[a-z])(?=[A-Z])/g, ' ')).join(' ');

/** "Gross Sales" and "Line amount" are for all of a line's units. "Gross price" and "Amount per unit" are not. */
function meansLineTotal(heading: string): boolean {
  const words = wordsOf(heading);
  if (/\b(?:unit|each|per|stuk)/.test(words)) return false;
  if (/total|totaal|\bext(?:ended)?\b|\bline (?:price|value)/.test(words)) return true;
  return /^(?:gross|net)$|sales|amount|revenue|turnover|\bsum\b|bedrag|omzet/.test(words) && !/price|prijs/.test(words);
}

/**
 * Refuses a file with an unread column that may change what an order can pay back. Returns the unread headings that are
 * safe only because each order's lines are checked against its total.
 */
export function reviewHeadings(
  { headings, unread_headings }: Table<OrderColumns>,
  { column_map = {}, ignored_headings = [] }: ImportOptions,
): string[] {
  if (headings.unit_price !== undefined && meansLineTotal(headings.unit_price)) {
    throw new Refusal(
      'invalid',
      `Column ${quoted(headings.unit_price)} is the total of a line, not the price of one unit. Map it to line_total. ` +
        'If it does hold unit prices, rename it.',
    );
  }

  const ignored = new Set(ignored_headings.map(spellingOf));
  const open = unread_headings.flatMap((heading) => {
    const words = wordsOf(heading);
    const subject = SUBJECTS.find((one) => one.heading.test(words) && !one.except?.test(words));
    if (!subject || ignored.has(spellingOf(heading))) return [];
    return subject.columns.some((name) => column_map[name] === '') ? [] : { ...subject, heading };
  });
  const unsettled = open.filter(({ settled_by }) => !settled_by || !(settled_by in headings));
  if (unsettled.length === 0) return open.flatMap((one) => (one.settled_by === 'order_total' ? one.heading : []));

  const causes = unsettled.map(
    ({ heading, what, columns }) =>
      `Column ${quoted(heading)} is not read, and may speak of ${what}. Map it to ${columns.join(' or ')}.`,
  );
  throw new Refusal(
    'invalid',
    causes.join('\n'),
    unsettled.map(({ heading }) => ({ field: `ignored_headings.${heading}`, cause: 'must be stated' })),
  );
}
