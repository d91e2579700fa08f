import { Button, Group, Stack, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import type { Page } from '../../../../policy/contracts/common.ts';
import type { CreditAccount, SpendView } from '../../../../policy/contracts/credit.ts';
import { permissionsOf } from '../../../../policy/staff/permissions.ts';
import { useAction } from '../../lib/action.ts';
import { api, ApiError, path } from '../../lib/api.ts';
import { useDraft } from '../../lib/drafts.ts';
import { useForm } from '../../lib/form.ts';
import { useFormat } from '../../lib/format.ts';
import { useGet } from '../../lib/queries.ts';
import { useStaff } from '../../lib/session.ts';
import { words } from '../../lib/words.ts';
import { ConfirmButton } from '../../ui/confirm.tsx';
import { Form } from '../../ui/form.tsx';
import { MoneyInput } from '../../ui/money-input.tsx';
import { Section } from '../../ui/page.tsx';
import { Loaded, Problem } from '../../ui/states.tsx';
import { Quiet } from '../../ui/text.tsx';

/** By its code however that is typed, or by the number of a gift card that was refunded to. */
async function findAccount(typed: string): Promise<string> {
  const [card] = (await api.get<Page<CreditAccount>>('/v1/credit-accounts', { gift_card: typed })).items;
  const code = card?.id ?? typed.replaceAll(/[\s-]/g, '').toUpperCase();
  return api.get<CreditAccount>(path`/v1/credit-accounts/${code}`).then(
    ({ id }) => id,
    (error: unknown) => {
      throw error instanceof ApiError && error.status === 404
        ? new ApiError(404, 'No store credit or gift card has this code.')
        : error;
    },
  );
}

export function StoreCredit() {
  const [typed, setTyped] = useInputState('');
  const [id, setId, close] = useDraft<string | null>('till credit', null);
  const find = useAction('find credit', findAccount, {
    inline: true,
    onDone(found) {
      setId(found);
      setTyped('');
    },
  });
  return (
    <Section
      title="Store credit"
      actions={
        id && (
          <Button variant="subtle" size="xs" onClick={close}>
            Done
          </Button>
        )
      }
    >
      {id ? (
        <Account key={id} id={id} />
      ) : (
        <Form onSubmit={() => typed.trim() && find.run(typed.trim())}>
          <Group gap="xs">
            <TextInput
              aria-label="Credit code"
              placeholder="Code or gift card number"
              flex={1}
              autoComplete="off"
              maxLength={200}
              value={typed}
              onChange={setTyped}
            />
            <Button type="submit" variant="default" loading={find.pending}>
              Look up
            </Button>
          </Group>
          <Problem error={find.error} />
        </Form>
      )}
    </Section>
  );
}

function Account({ id }: { id: string }) {
  const { money, dateTime } = useFormat();
  const may_reverse = permissionsOf(useStaff()).includes('reverse_spends');
  const url = path`/v1/credit-accounts/${id}`;
  const spends = useGet<Page<SpendView>>(`${url}/spends`, { limit: 3 }).data?.items;
  const form = useForm<{ amount_minor: number | null }>(`spend ${id}`, { amount_minor: null });
  const { amount_minor } = form.values;
  const spend = useAction(`spend ${id}`, (_: void, spend_id) => api.post(`${url}/spend`, { spend_id, amount_minor }), {
    form,
    inline: true,
    done: 'Spent',
    onDoneBefore() {},
  });
  const reverse = useAction(`reverse ${id}`, (spend_id: string) => api.post(`${url}/spend-reversal`, { spend_id }), {
    done: 'Put back',
  });
  return (
    <Loaded query={useGet<CreditAccount>(url)}>
      {({ kind, balance_minor }) => (
        <Stack gap="sm">
          <div>
            <Quiet>
              {words(kind)} …{id.slice(-4)}
            </Quiet>
            <Text fz={26} fw={650}>
              {money(balance_minor)}
            </Text>
          </div>
          <Form onSubmit={() => amount_minor !== null && amount_minor > 0 && spend.run()}>
            <Group gap="xs" align="flex-start">
              <MoneyInput
                aria-label="Amount to spend"
                flex={1}
                value={amount_minor}
                onChange={(typed) => form.set({ amount_minor: typed })}
              />
              <Button type="submit" loading={spend.pending} disabled={(amount_minor ?? 0) <= 0}>
                Spend
              </Button>
            </Group>
            <Problem error={spend.error} />
          </Form>
          {spends?.map((one) => (
            <Group key={one.spend_id} justify="space-between">
              <Quiet>
                {money(one.amount_minor)} spent {dateTime(one.at)}
                {one.reversed && ', and put back'}
              </Quiet>
              {may_reverse && !one.reversed && (
                <ConfirmButton
                  size="xs"
                  label="Put back"
                  warning={`${money(one.amount_minor)} goes back on this balance.`}
                  onConfirm={() => reverse.run(one.spend_id)}
                />
              )}
            </Group>
          ))}
        </Stack>
      )}
    </Loaded>
  );
}
