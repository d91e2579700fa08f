import { describe, expect, test } from 'vitest';
import { createDemoLink } from '../../../activities/services/access/sign-in.ts';
import { setPasswordHash } from '../../../activities/services/access/tokens.ts';
import { unique } from '../../support/database.ts';
import { useStack } from '../../support/stack.ts';

const stack = await useStack();
const shop = await stack.shop();
const PASSWORD = 'a long and ordinary password';

/** Keeps its cookie and its CSRF token, as the console does. */
function browser() {
  const jar = { cookie: '', csrf_token: '', set_cookie: '' };
  async function send(method, path, body, headers = {}) {
    const response = await fetch(stack.url + path, {
      method,
      headers: {
        cookie: jar.cookie,
        'x-csrf-token': jar.csrf_token,
        ...(body && { 'content-type': 'application/json' }),
        ...headers,
      },
      ...(body && { body: JSON.stringify(body) }),
    });
    const reply = await response.json();
    const set_cookie = response.headers.get('set-cookie');
    if (reply.csrf_token && set_cookie)
      Object.assign(jar, { set_cookie, cookie: set_cookie.split(';')[0], csrf_token: reply.csrf_token });
    return { status: response.status, body: reply };
  }
  return { jar, send, status: async (...request) => (await send(...request)).status };
}

const invitationFor = async (staff_id) =>
  new URL((await shop.call('admin', 'POST', `/v1/staff/${staff_id}/invitation`)).url).hash.slice(1);

async function joined(role = 'associate') {
  const staff_id = unique('staff');
  await shop.put(`/v1/staff/${staff_id}`, { role });
  const token = await invitationFor(staff_id);
  const own = browser();
  await own.send('POST', '/v1/sign-in/invitation', { token, password: PASSWORD });
  const signIn = (password, from = browser()) =>
    from.status('POST', '/v1/sign-in', { tenant_id: shop.id, staff_id, password });
  return { ...own, staff_id, token, signIn };
}

describe.concurrent('signing in', () => {
  test('an invitation works once, and leaves only a hash of the password', async () => {
    const { send, jar, staff_id, token, signIn } = await joined();
    expect((await send('GET', '/v1/session')).body).toMatchObject({
      staff: { id: staff_id },
      tenant: { offline_model: true },
      demo_tenants: [],
    });
    expect(jar.set_cookie).toMatch(/HttpOnly; SameSite=Lax/);
    expect(await browser().status('POST', '/v1/sign-in/invitation', { token, password: `${PASSWORD}!` })).toBe(401);
    expect(await signIn(PASSWORD)).toBe(200);
    expect((await stack.db('passwords').where({ staff_id }).first()).hash).toMatch(/^\$argon2id\$/);
  });

  test('nobody has a password until they are invited, and a short one is refused', async () => {
    expect(
      await browser().status('POST', '/v1/sign-in', { tenant_id: shop.id, staff_id: 'admin', password: 'admin' }),
    ).toBe(401);
    expect(
      await browser().status('POST', '/v1/sign-in/invitation', {
        token: await invitationFor('specialist'),
        password: 'short',
      }),
    ).toBe(422);
  });

  test('a session has its holder’s role, and writes only with its CSRF token', async () => {
    const { status } = await joined();
    const body = shop.returnBody(await shop.sell());
    expect(await status('POST', '/v1/returns', body, { 'x-csrf-token': '' })).toBe(403);
    expect(await status('POST', '/v1/returns', body)).toBe(200);
    expect(await status('PATCH', '/v1/policy', {})).toBe(403);
  });

  test('the shop and the name may be typed in any case, which gives no more attempts', async () => {
    const { staff_id, signIn } = await joined();
    const typed = { tenant_id: shop.id.replace('sallie-', 'Sallie '), staff_id: staff_id.toUpperCase() };
    const signInAsTyped = (password) => browser().send('POST', '/v1/sign-in', { ...typed, password });
    expect(await signInAsTyped(PASSWORD)).toMatchObject({ status: 200, body: { tenant: { id: shop.id } } });
    await Promise.all(Array.from({ length: 5 }, () => signInAsTyped('a wrong password')));
    expect(await signIn(PASSWORD)).toBe(429);
  });

  test('five attempts are all that anyone gets, even at once, until a new invitation', async () => {
    const { staff_id, signIn } = await joined();
    const statuses = await Promise.all(Array.from({ length: 8 }, () => signIn('a wrong guess')));
    expect(statuses.toSorted((a, b) => a - b)).toEqual([401, 401, 401, 401, 401, 429, 429, 429]);
    expect(await signIn(PASSWORD)).toBe(429);
    await browser().send('POST', '/v1/sign-in/invitation', {
      token: await invitationFor(staff_id),
      password: PASSWORD,
    });
    expect(await signIn(PASSWORD)).toBe(200);
  });

  test.each([
    ['signing out', ({ send }) => send('DELETE', '/v1/session')],
    ['revocation', ({ staff_id }) => shop.call('admin', 'DELETE', `/v1/staff/${staff_id}/sign-in`)],
    [
      'its expiry',
      ({ staff_id }) =>
        stack
          .db('staff_tokens')
          .where({ staff_id })
          .update({ expires_at: new Date(0) }),
    ],
    [
      'a new password',
      async ({ staff_id }) =>
        browser().send('POST', '/v1/sign-in/invitation', { token: await invitationFor(staff_id), password: PASSWORD }),
    ],
  ])('a session ends with %s', async (_, end) => {
    const person = await joined();
    await end(person);
    expect(await person.status('GET', '/v1/cases')).toBe(401);
  });

  test('the demo link reaches every demo role, and no real tenant', async () => {
    const real = await stack.shop('sallie', { demo: false });
    await expect(createDemoLink(stack.db, stack.url, real.id)).rejects.toThrow('not a demo tenant');

    const { send, status } = browser();
    await send('POST', '/v1/sign-in/demo', {
      token: new URL(await createDemoLink(stack.db, stack.url, shop.id)).hash.slice(1),
    });
    expect((await send('POST', '/v1/session/switch', { tenant_id: shop.id, role: 'purchasing' })).body.staff.role).toBe(
      'purchasing',
    );
    expect(await status('POST', '/v1/session/switch', { tenant_id: real.id, role: 'admin' })).toBe(403);
    expect(await (await joined()).status('POST', '/v1/session/switch', { tenant_id: shop.id, role: 'admin' })).toBe(
      403,
    );
  });

  test('an admin creates and revokes keys, but not another tenant’s', async () => {
    const other = await stack.shop();
    const { id, key } = await shop.call('admin', 'POST', '/v1/staff/associate/keys');
    const withKey = () => browser().status('GET', '/v1/cases', undefined, { authorization: `Bearer ${key}` });
    expect((await other.send('admin', 'DELETE', `/v1/keys/${id}`)).status).toBe(404);
    expect(await withKey()).toBe(200);
    await shop.call('admin', 'DELETE', `/v1/keys/${id}`);
    expect(await withKey()).toBe(401);
  });
});

describe.concurrent('the last admin', () => {
  const put = (at, who, id, body) => at.send(who, 'PUT', `/v1/staff/${id}`, body);
  const keyOf = (at, who) => `/v1/keys/${at.keys[who].split('_')[1]}`;

  test('keeps their role, every location and their last key, while no other admin can get in', async () => {
    const own = await stack.shop();
    await own.put('/v1/staff/never-invited', { role: 'admin' });
    await own.hire('local', { role: 'admin', location_ids: ['utrecht'] });
    const refused = [
      await put(own, 'admin', 'admin', { role: 'supervisor' }),
      await put(own, 'local', 'admin', { role: 'admin', location_ids: ['utrecht'] }),
      await own.send('admin', 'DELETE', keyOf(own, 'admin')),
    ];
    for (const { status, body } of refused)
      expect([status, body.detail]).toEqual([409, expect.stringContaining('last admin')]);

    await own.hire('second', { role: 'admin' });
    expect((await put(own, 'admin', 'admin', { role: 'supervisor' })).status).toBe(200);
  });

  test('keeps their password once they have no key', async () => {
    const own = await stack.shop();
    await setPasswordHash(stack.db, { tenant_id: own.id, id: 'admin' }, 'a hash');
    await own.hire('local', { role: 'admin', location_ids: ['utrecht'] });
    await own.call('admin', 'DELETE', keyOf(own, 'admin'));
    expect((await own.send('local', 'DELETE', '/v1/staff/admin/sign-in')).status).toBe(409);
  });

  test('is one of two who step down at once', async () => {
    const own = await stack.shop();
    await own.hire('second', { role: 'admin' });
    const replies = await Promise.all([
      put(own, 'admin', 'admin', { role: 'associate' }),
      own.send('second', 'DELETE', keyOf(own, 'second')),
    ]);
    expect(replies.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 409]);
  });
});

test("a staff record that was read before a colleague's change does not undo it", async () => {
  const own = await stack.shop();
  const read = await own.put('/v1/staff/noor', { role: 'supervisor', version: null });
  const limited = await own.put('/v1/staff/noor', { ...read, limit_minor: 5000 });
  for (const stale of [
    { ...read, name: 'Noor' },
    { role: 'admin', version: null },
  ])
    expect((await own.send('admin', 'PUT', '/v1/staff/noor', stale)).status).toBe(409);
  expect(await own.put('/v1/staff/noor', { ...read, limit_minor: 5000 })).toEqual(limited);
  expect((await own.get('/v1/staff')).items.find(({ id }) => id === 'noor')).toMatchObject(limited);
});
