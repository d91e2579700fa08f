import { describe, expect, test } from 'vitest';
import { withCase } from '../../../activities/core/cases/scope.ts';
import { tellStaff, tellSupplier } from '../../../activities/core/outbox/queue.ts';
import { freeText } from '../../../policy/messages/render.ts';
import { unique } from '../../support/database.ts';
import { eventually } from '../../support/eventually.ts';
import { useSmtp } from '../../support/smtp-server.ts';
import { useStack } from '../../support/stack.ts';
import { openDesk } from '../conversations/desk.ts';
import { atLeast, openReturn, step } from './helpers.ts';

const smtp = await useSmtp();
const stack = await useStack({ batches: true, env: { ...smtp.env, PUBLIC_URL: 'https://care.example' } });

const address = (name) => `${unique(name)}@example.com`;
const firstMail = async (email) => (await atLeast(1, () => smtp.to(email)))[0].text;

describe.concurrent('staff of a real tenant that has only email', () => {
  const askForPerson = async (desk) => desk.chat(await desk.order(), 'I want to talk to a human');

  test('work without a location goes to the address that a location names for the role', async () => {
    const [desk, email] = [await openDesk(stack, { demo: false }), address('care')];
    await desk.put('/v1/locations/boston', { staff_channels: { specialist: { email } } });
    expect(await askForPerson(desk)).toMatchObject({ location_id: null, attention: [] });
    expect(await firstMail(email)).toMatch(/needs a specialist[^]*\/cases\//);
  });

  test('or to an admin who signs in with their address', async () => {
    const [desk, email] = [await openDesk(stack, { demo: false }), address('owner')];
    await desk.hire(email, { role: 'admin' });
    await askForPerson(desk);
    expect(await firstMail(email)).toContain('needs a specialist');
  });

  test('one mailbox gets the same news once, however many payments and roles it is about', async () => {
    const email = address('owner');
    const shop = await stack.shop('zipcart', {
      demo: false,
      policy: { messages: { staff_channels: { admin: { email } } } },
    });
    const said = (words) => smtp.to(email).filter(({ text }) => text.includes(words)).length;
    const allSent = () =>
      eventually(async () => !(await stack.db('messages').where({ tenant_id: shop.id, status: 'queued' }).first()));
    for (let sales = 0; sales < 3; sales++) await shop.sell();
    let recall = await shop.call('supervisor', 'POST', '/v1/recalls?wait=45', {
      recall_id: 'r',
      sku: 'SKU-1',
      reason: 'Glass',
    });
    for (let approvals = 0; approvals < 2; approvals++) {
      await allSent();
      recall = await shop.decide(recall);
    }
    for (const { entry_id } of (await shop.get(`/v1/recalls/${recall.id}/sales`)).items) {
      await shop.event(recall, 'paid_out', { entry_id }, 'supervisor');
      await allSent();
    }
    await eventually(() => said('is submitted'));
    await withCase(stack.db, recall.id, async (scope) => {
      for (const role of ['purchasing', 'associate']) await tellStaff(scope, freeText('For both'), { role });
    });
    await shop.event(recall, 'resume', {}, 'supervisor');
    await allSent();
    expect([said('the approval is approved'), said('is submitted'), said('For both')]).toEqual([2, 1, 1]);
  });

  test('an escalation to a deputy whom no channel reaches goes to the admins', async () => {
    const [supervisor, admin] = [{ email: address('desk') }, { email: address('owner') }];
    const approvals = { remind_after: '1s', escalate_after: '2s' };
    const shop = await stack.shop('sallie', {
      demo: false,
      policy: { approvals, messages: { staff_channels: { supervisor, admin } } },
    });
    await shop.hire('stand-in', { role: 'supervisor' });
    await shop.put('/v1/staff/supervisor', { role: 'supervisor', deputy_id: 'stand-in' });
    await openReturn(shop, { email: address('buyer') });
    expect(await firstMail(admin.email)).toContain('Escalated');
  });

  test("a supplier's answer goes to purchasing", async () => {
    const [purchasing, email] = [{ email: address('buying') }, address('supplier')];
    const shop = await stack.shop('sallie', { demo: false, policy: { messages: { staff_channels: { purchasing } } } });
    await step(stack, shop, await openReturn(shop, { email: address('buyer') }), (scope) =>
      tellSupplier(scope, { email }, freeText('Please answer')),
    );
    expect((await atLeast(1, () => smtp.to(email)))[0].replyTo.text).toBe(purchasing.email);
  });

  test('work that no channel took outlives its case, on the to-do list', async () => {
    const shop = await stack.shop('sallie', { demo: false });
    const aCase = await shop.decide(await openReturn(shop, { email: address('buyer') }), 'reject');
    const { items } = await shop.get(`/v1/tasks?case_id=${aCase.id}`);
    expect(items).toMatchObject([{ role: 'associate', text: expect.stringContaining('give them back') }]);
  });

  test('with no address nothing counts as sent, and a tenant-wide one then serves the case that waits', async () => {
    const policy = { approvals: { remind_after: '3s' } };
    const [shop, elsewhere, email] = [await stack.shop('sallie', { demo: false, policy }), address('a'), address('b')];
    await shop.put('/v1/locations/elsewhere', { staff_channels: { supervisor: { email: elsewhere } } });
    const aCase = await openReturn(shop, { email: address('buyer') });
    expect(aCase.attention).toEqual(['staff_untold']);
    const alerts = await stack.db('messages').where({ case_id: aCase.id, audience: 'staff' });
    expect(new Set(alerts.map(({ status }) => status))).toEqual(new Set(['failed']));

    await shop.patchPolicy({ messages: { staff_channels: { admin: { email } } } });
    expect(await firstMail(email)).toContain('has waited for a decision');
    expect(smtp.to(elsewhere)).toEqual([]);
  });
});
