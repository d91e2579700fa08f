import { referenceOf } from '../../../policy/case-protocol.ts';
import { normaliseEmail, normalisePhone } from '../../../policy/contacts.ts';
import type { Contact } from '../../../policy/contracts/cases.ts';
import type { Reader } from '../../../policy/messages/render.ts';
import type { CaseScope } from '../cases/scope.ts';
import { findCustomer } from '../retail/customers.ts';

/** Addresses given with the case replace those on file, because whoever brings a gift back is not its buyer. */
export async function contactOf(scope: CaseScope): Promise<Contact> {
  const { contact, customer_id } = scope.case;
  const onFile = customer_id === null ? undefined : await findCustomer(scope.trx, scope.tenant.id, customer_id);
  const { email, phone } = (contact?.email || contact?.phone ? contact : onFile) ?? {};
  const [name, language] = [contact?.name ?? onFile?.name, contact?.language ?? onFile?.language];
  return normalised({ name, email, phone, language }, scope);
}

export const normalised = (
  { name, email, phone, language }: Contact,
  { tenant }: Pick<CaseScope, 'tenant'>,
): Contact => ({
  name: name ?? null,
  email: email ? normaliseEmail(email) : null,
  phone: phone ? normalisePhone(phone, tenant.policy.locale) : null,
  language: language ?? null,
});

export const languageOf = async (scope: CaseScope): Promise<string> =>
  (await contactOf(scope)).language ?? scope.tenant.policy.messages.default_language;

/** For wording something as the case's customer will read it. */
export const readerOf = async (scope: CaseScope): Promise<Reader> => ({
  policy: scope.tenant.policy,
  language: await languageOf(scope),
  time_zone: scope.time_zone,
  reference: referenceOf(scope.case.id),
});
