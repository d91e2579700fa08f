import { expect, test } from 'vitest';
import { useIdentityProvider } from '../../support/identity-provider.ts';
import { useStack } from '../../support/stack.ts';

const provider = await useIdentityProvider();
const stack = await useStack({ env: provider.env });
provider.admit(stack.url);
const [shop, other] = await Promise.all([stack.shop('sallie', { demo: false }), stack.shop('sallie', { demo: false })]);
await shop.hire('ada', { role: 'supervisor', email: 'ada@shop.example' });
await other.hire('ada', { role: 'admin', email: 'ada@other.example' });
provider.accounts.set('ada', { email: 'ada@shop.example', email_verified: true });

/** As a browser would, through the provider's two forms. `meddle` may change our cookie before the way back. */
async function signIn({ id }, meddle = (cookie) => cookie) {
  const jar = new Map();
  async function go(url, form) {
    const cookie = [...jar].map((pair) => pair.join('=')).join('; ');
    const response = await fetch(url, {
      redirect: 'manual',
      headers: { cookie },
      ...(form && { method: 'POST', body: new URLSearchParams(form) }),
    });
    for (const set of response.headers.getSetCookie()) jar.set(.../^([^=]+)=([^;]*)/.exec(set).slice(1));
    return new URL(response.headers.get('location'), url).href;
  }
  const forms = [{ prompt: 'login', login: 'ada', password: 'any' }, { prompt: 'consent' }];
  let next = await go(`${stack.url}/sso?shop=${id}&to=/tasks`);
  while (!next.startsWith(stack.url)) next = await go(next, next.includes('/interaction/') ? forms.shift() : null);
  jar.set('makegood_sso', meddle(jar.get('makegood_sso')));
  const landed = (await go(next)).slice(stack.url.length);
  const headers = { cookie: `makegood_session=${jar.get('makegood_session')}` };
  return { landed, tenant: (await (await fetch(`${stack.url}/v1/session`, { headers })).json()).tenant?.id };
}

test('two shops may share a provider, and an account opens only the shop that has its email', async () => {
  expect(await other.get(`/v1/sign-in/ways?shop=${other.id}`)).toEqual({ single_sign_on: true });
  expect(await signIn(shop)).toEqual({ landed: '/tasks', tenant: shop.id });
  expect(await signIn(other)).toEqual({ landed: '/?sso=unknown', tenant: undefined });
  expect(await signIn(shop, (cookie) => cookie.replace(shop.id, other.id))).toEqual({
    landed: '/?sso=unknown',
    tenant: undefined,
  });
});

test.each(['', '%7B', 'null', '%7B%22shop%22%3A%22%5Cu0000%22%7D'])(
  'a way back with the cookie "%s" signs nobody in',
  async (cookie) => {
    expect(await signIn(shop, () => cookie)).toEqual({ landed: '/?sso=failed', tenant: undefined });
  },
);
