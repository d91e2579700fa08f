// Single jobs through the interface that their users call, at a usual size and at ten times that.
import assert from 'node:assert/strict';
import { csvOf, shopifyOrder } from '../../activities/services/import/exports.ts';
import { unique } from '../../support/database.ts';
import { useDovecot } from '../../support/dovecot.ts';
import { eventually } from '../../support/eventually.ts';
import { openShop, settledMinor } from '../../support/shop.ts';
import { allOf, openWebshop } from '../../support/webshop.ts';
import { startProviders } from '../providers.ts';
import { alternate, figure, ratio, timed, timeEach } from '../rounds.ts';
import { sweepOf } from '../sweeping.ts';

const LONGEST_MS = 900_000;
const linesOf = (length: number) => Array.from({ length }, () => ({ unit_price_minor: 300 }));

/** Each is its usual size, and what prepares the job and returns it. */
const JOBS = {
  portal_return: [
    3,
    async ({ webshop }, lines) => {
      const order = await webshop.order({ lines: linesOf(lines) });
      return async () => assert.equal((await webshop.returnInPortal(order)).aCase.waiting_for, 'delivery');
    },
  ],
  parcel: [
    3,
    async ({ webshop }, lines) => {
      const order = await webshop.order({ lines: linesOf(lines) });
      const announced = await webshop.announce(order);
      return async () => assert.ok(settledMinor(await webshop.receive(announced, allOf(order))) > 0);
    },
  ],
  console_import: [
    500,
    async ({ webshop }, length) => {
      const rows = Array.from({ length }, (_, n) =>
        shopifyOrder(unique('#'), { Total: '40.00', Email: `${n}@example.com` }, [
          'Belt',
          1,
          '40.00',
          `BELT-${n % 90}`,
        ]),
      );
      const file = csvOf(rows.flat()).join('\n');
      return async () => {
        const url = `/v1/imports/${(await webshop.call('admin', 'POST', '/v1/imports?name=a.csv', file, 'text/csv')).id}`;
        await webshop.get(`${url}/preview`);
        await webshop.call('admin', 'POST', `${url}/runs`, { dry_run: false });
        const isOver = ({ status }) => status !== 'running';
        const { status, report } = await eventually(() => webshop.get(url), isOver, LONGEST_MS);
        assert.deepEqual([status, report.unusable_rows], ['done', 0]);
      };
    },
  ],
  walk_list: [
    500,
    async ({ grocer }, lines) => {
      const { case_id } = await sweepOf(grocer, lines);
      return async () => assert.ok((await grocer.get(`/v1/sweeps/${case_id}/walk-list`)).lines.length > 0);
    },
  ],
  mails_answered: [
    5,
    async ({ dovecot, mail }, count) =>
      async () => {
        const answered = mail.count + count;
        const question = { subject: 'Returns', text: 'How long do I have to return something?' };
        await timeEach(count, 4, () => dovecot.deliver('desk', { from: `${unique('ada')}@example.com`, ...question }));
        await eventually(() => mail.count >= answered, Boolean, LONGEST_MS);
      },
  ],
};

export async function features(rig, { long_rounds, scale }) {
  const [{ mail, mail_env }, dovecot] = await Promise.all([startProviders(rig.atEnd), useDovecot(rig.atEnd)]);
  const desk_env = Object.entries({ ...mail_env, IMAP_URL: dovecot.urlOf('desk'), IMAP_POLL_EVERY: '200ms' });
  const site = await rig.openSite(Object.fromEntries(desk_env.map(([name, value]) => [`DESK_${name}`, value])));
  const [{ url }] = await Promise.all([site.api(), site.worker()]);
  const stack = { db: site.db, url, shop: (like, options) => openShop(stack, like, options) };
  const messages = { channels: ['email'], unprompted: 'conversation' };
  await stack.shop('harborline', { id: 'desk', policy: { messages } });
  await eventually(() => site.db('mailboxes').whereNotNull('read_at').first(), Boolean);
  const world = { webshop: await openWebshop(stack), grocer: await stack.shop('zipcart'), dovecot, mail };

  const figures = [];
  for (const [name, [usual, prepare]] of Object.entries(JOBS)) {
    const sides = [usual * scale, 10 * usual * scale].map((size) => async () => timed(await prepare(world, size)));
    await sides[0]();
    const [small, large] = await alternate(long_rounds, sides);
    figures.push(
      ratio(`${name}_growth`, large, small, { at_most: 12 }),
      figure(`${name}_time`, 'ms', small),
      figure(`${name}_time_at_ten`, 'ms', large),
    );
  }
  return figures;
}
