import { Alert, Button, Divider, PasswordInput, TextInput } from '@mantine/core';
import { useDebouncedValue, useLocalStorage } from '@mantine/hooks';
import type { SessionView } from '../../../../policy/contracts/sessions.ts';
import { withQuery } from '../../../sdk/transport.ts';
import { useAction } from '../../lib/action.ts';
import { api } from '../../lib/api.ts';
import { useForm } from '../../lib/form.ts';
import { useGet } from '../../lib/queries.ts';
import { enterSession } from '../../lib/session.ts';
import { Form } from '../../ui/form.tsx';
import { Problem } from '../../ui/states.tsx';
import { Quiet } from '../../ui/text.tsx';
import { Frame } from './frame.tsx';

const SSO_TROUBLE = new Map<string | null, string>([
  ['failed', 'Single sign-on did not finish. Try again.'],
  ['unknown', 'That account is not known here. Ask your admin to add its email to you under Staff.'],
]);

export function SignIn() {
  const [shop, setShop] = useLocalStorage({ key: 'shop', defaultValue: '', getInitialValueInEffect: false });
  const form = useForm(null, { staff_id: '', password: '' });
  const { staff_id, password } = form.values;
  const signIn = useAction(
    'sign-in',
    () => api.post<SessionView>('/v1/sign-in', { tenant_id: shop.trim(), staff_id: staff_id.trim(), password }),
    { form, inline: true, onDone: enterSession },
  );
  const [typed_shop] = useDebouncedValue(shop.trim(), 300);
  const ways = useGet<{ single_sign_on: boolean }>(typed_shop ? '/v1/sign-in/ways' : null, { shop: typed_shop }).data;
  const trouble = SSO_TROUBLE.get(new URLSearchParams(location.search).get('sso'));

  return (
    <Frame title="Sign in">
      <Form onSubmit={() => signIn.run()}>
        <TextInput
          label="Shop"
          required
          withAsterisk={false}
          autoCapitalize="none"
          value={shop}
          onChange={({ target }) => setShop(target.value)}
        />
        {trouble && <Alert color="red">{trouble}</Alert>}
        {ways?.single_sign_on && (
          <>
            <Button component="a" href={withQuery('/sso', { shop: typed_shop, to: location.pathname })}>
              Use single sign-on
            </Button>
            <Divider label="or a password" />
          </>
        )}
        <TextInput
          label="User name"
          required
          withAsterisk={false}
          autoCapitalize="none"
          autoComplete="username"
          {...form.field('staff_id')}
        />
        <PasswordInput
          label="Password"
          required
          withAsterisk={false}
          autoComplete="current-password"
          {...form.field('password')}
        />
        <Problem error={signIn.error} />
        <Button type="submit" loading={signIn.pending}>
          Sign in
        </Button>
        <Quiet>No password yet, or forgotten it? Ask your admin for an invitation.</Quiet>
      </Form>
    </Frame>
  );
}
