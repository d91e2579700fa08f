import { check, PROMISES } from './checker/index.ts';
import { asPaid } from './checker/money.ts';
import { awaitedBy } from './checker/people.ts';
import { indexed } from './checker/rows.ts';
import { PLANTS } from './plants.ts';

const KINDS = ['return', 'conversation', 'late_order', 'substitution', 'sweep', 'issue_batch', 'recall'];
/** A smaller run may miss these by chance. */
const FULL_RUN = {
  cases: 1000,
  outcomes: ['swapped', 'skipped', 'exchanged', 'cancelled', 'delivered_late', 'credited', 'recalled'],
};
const EXAMPLES = 5;

function tally(values) {
  const counts = {};
  for (const value of values.toSorted()) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}

/** What took part beyond cases and refunds, by the outside world's books. */
function partsIn({ received, written, orders, shop_journal, photos, suppliers, recalls }) {
  const mails = received.filter(({ to }) => to.includes('@'));
  const files = mails.flatMap((mail) => mail.files);
  return {
    'mails received': mails.length,
    'mails written': written.filter(({ sender }) => sender.includes('@')).length,
    'credit notes mailed': files.filter(({ name }) => name.startsWith('CN')).length,
    'portal returns': orders.filter(({ quoted_minor }) => quoted_minor).length,
    photos: photos.length,
    'claims answered': suppliers.filter(({ credited_minor }) => credited_minor !== undefined).length,
    'recalled sales': recalls.flatMap(({ order_ids }) => order_ids).length,
    'shop operations': shop_journal.length,
  };
}

export function reportOn({ run, theirs, ours, died_unasked, gave_up }, seconds) {
  const { options, kills } = run;
  const findings = check(theirs, ours);
  const kinds = tally(ours.cases.map(({ kind }) => kind));
  const outcomes = tally(ours.cases.map(({ outcome, status }) => (status === 'closed' ? outcome : 'open')));
  const expected = options.cases >= FULL_RUN.cases ? FULL_RUN.outcomes : [];
  const parts = partsIn(theirs);
  const casesOn = indexed(ours.cases, 'order_id');
  const open = ours.cases.filter(({ status }) => status !== 'closed');
  const awaited = awaitedBy(theirs, ours);

  const mishaps = [
    ...died_unasked.map(({ name, last_words }) => `${name} ended without being killed: ${last_words}`),
    ...run.surprises,
  ];
  // A run that did less than it was asked to proves nothing.
  const troubles = [
    ...mishaps,
    ...(gave_up ? ['The run was given up before everything had come to rest'] : []),
    ...KINDS.filter((kind) => !kinds[kind]).map((kind) => `There was no ${kind} case`),
    ...expected.filter((outcome) => !outcomes[outcome]).map((outcome) => `No case ended as ${outcome}`),
    ...Object.keys(expected.length > 0 ? parts : {})
      .filter((part) => !parts[part])
      .map((part) => `There were no ${part}`),
    ...(theirs.cases.length < options.cases ? [`Only ${theirs.cases.length} cases were opened`] : []),
    ...(kills.length < options.kills ? [`Only ${kills.length} kills were made`] : []),
    ...(theirs.refunds.length === 0 ? ['No refund reached a provider'] : []),
    ...(theirs.received.length === 0 ? ['No message reached a customer'] : []),
  ];
  const plant = PLANTS[options.plant];
  const caught = () => mishaps.length === 0 && findings[plant.breaks].some((line) => plant.shows_as.test(line));
  return {
    options,
    passed: plant ? caught() : [troubles, ...Object.values(findings)].flat().length === 0,
    seconds,
    cases: kinds,
    cases_sharing_an_order: ours.cases.filter(({ order_id }) => order_id && casesOn(order_id).length > 1).length,
    outcomes,
    waiting_for: tally(open.map((aCase) => [...new Set(awaited(aCase))].join(' or ') || 'nobody')),
    remedies_paid: asPaid(theirs, ours).filter(({ paid_minor }) => paid_minor > 0).length,
    provider_refunds: tally(theirs.refunds.map(({ status }) => status)),
    parts,
    kills: tally(kills.map(({ role }) => role)),
    kills_during: tally(kills.map(({ during }) => during)),
    faults: Object.fromEntries(Object.entries(run.counts).toSorted(([a], [b]) => a.localeCompare(b))),
    findings,
    troubles,
  };
}

const listed = (counts) =>
  Object.entries<number>(counts)
    .map(([name, count]) => `${name} ${count}`)
    .join(', ') || 'none';
const totalled = (counts) => `${Object.values<number>(counts).reduce((a, b) => a + b, 0)} (${listed(counts)})`;

function verdict(says, faults) {
  if (faults.length === 0) return [`ok      ${says}`];
  const more = faults.length > EXAMPLES ? [`and ${faults.length - EXAMPLES} more`] : [];
  return [`BROKEN  ${says}`, ...[...faults.slice(0, EXAMPLES), ...more].map((line) => `          ${line}`)];
}

export function inWords(report) {
  const { options, passed } = report;
  const plant = PLANTS[options.plant];
  const ending = plant ? `The planted fault was ${passed ? 'caught' : 'NOT CAUGHT'}` : passed ? 'Passed' : 'FAILED';
  return [
    `Cases             ${totalled(report.cases)}; ${report.cases_sharing_an_order} share an order`,
    `Outcomes          ${listed(report.outcomes)}`,
    `Waiting for       ${listed(report.waiting_for)}`,
    `Remedies paid     ${report.remedies_paid}`,
    `Provider refunds  ${totalled(report.provider_refunds)}`,
    `Also              ${listed(report.parts)}`,
    `Kills             ${totalled(report.kills)}`,
    `  in the midst of ${listed(report.kills_during)}`,
    `Network and model ${listed(report.faults)}`,
    ...(plant ? [`Planted           ${plant.what}. Also removed: ${plant.also_removed}`] : []),
    '',
    ...Object.entries(PROMISES).flatMap(([name, { says }]) => verdict(says, report.findings[name])),
    ...verdict('The run went as planned, and no process ended by itself', report.troubles),
    '',
    `${ending}: seed ${options.seed}, ${report.seconds} s`,
  ].join('\n');
}
