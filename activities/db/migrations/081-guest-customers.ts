export const sql = `
create function is_guest(id text) returns boolean language sql immutable as $$
  select id ~ '^guest-[0-9a-f]{20}$'
$$;

-- The one customer whom this email and phone mean, or null. An email counts before a phone, and a customer with an id
-- of the shop's own before a guest. A household may share a phone, so two emails are two people.
create function customer_with_contact(tenant text, by_email text, by_phone text, other_than text) returns text
language plpgsql stable as $$
begin
  return (
    select min(id) from (
      select id, rank() over (order by (email_key = by_email) is true desc, is_guest(id)) as place from customers
       where tenant_id = tenant and id is distinct from other_than
         and (email_key = by_email or phone_key = by_phone and (email_key is null or by_email is null))) fitting
     where place = 1 having count(*) = 1);
end $$;

-- Gives all that a guest has to the customer who is the same person, if there is one.
create function merge_guest(tenant text, guest_id text) returns void language plpgsql as $$
declare
  guest customers;
  keeper text;
begin
  select * into guest from customers where (tenant_id, id) = (tenant, guest_id);
  keeper := customer_with_contact(tenant, guest.email_key, guest.phone_key, guest_id);
  if keeper is null or is_guest(keeper) and guest.email_key is not null then return; end if;
  -- An erasure that waits finds them by this id.
  if exists (select from erasures where tenant_id = tenant and status = 'waiting'
                and person -> 'subject' ->> 'customer_id' = guest_id) then return; end if;

  update cases set customer_id = keeper where (tenant_id, customer_id) = (tenant, guest_id);
  update issues set customer_id = keeper where (tenant_id, customer_id) = (tenant, guest_id);
  update orders set customer_id = keeper, document = document || jsonb_build_object('customer_id', keeper)
   where (tenant_id, customer_id) = (tenant, guest_id);
  update credit_accounts set customer_id = keeper where (tenant_id, customer_id) = (tenant, guest_id);
  update credit_note_lines set customer_id = keeper where (tenant_id, customer_id) = (tenant, guest_id);
  update verification_codes set customer_id = keeper where (tenant_id, customer_id) = (tenant, guest_id);
  update customers
     set name = coalesce(name, guest.name), language = coalesce(language, guest.language),
         email = coalesce(email, guest.email), email_key = coalesce(email_key, guest.email_key),
         phone = coalesce(phone, guest.phone),
         phone_key = case when phone is null then guest.phone_key else phone_key end,
         never_substitute = never_substitute or guest.never_substitute,
         -- A guest has an address only if they gave it in a conversation.
         address = coalesce(guest.address, address),
         superseded_addresses = superseded_addresses || guest.superseded_addresses
   where (tenant_id, id) = (tenant, keeper);
  delete from customers where (tenant_id, id) = (tenant, guest_id);
end $$;

create index on credit_note_lines (tenant_id, customer_id);

do $$
declare
  guest record;
begin
  for guest in select tenant_id, id from customers where is_guest(id) order by email_key nulls last, id loop
    perform merge_guest(guest.tenant_id, guest.id);
  end loop;
end $$;

-- A credit note could name a guest who had no record. Their id follows from their email or phone.
update credit_note_lines note set customer_id = coalesce(
         customer_with_contact(c.tenant_id, nullif(contact, c.phone_key), nullif(contact, c.email_key), null), note.customer_id)
  from customers c, unnest(array[c.email_key, c.phone_key]) contact
 where note.tenant_id = c.tenant_id and note.customer_id = 'guest-' ||
       left(encode(sha256(convert_to(array_to_json(array[c.tenant_id, contact])::text, 'utf8')), 'hex'), 20)
   and not exists (select from customers where (tenant_id, id) = (note.tenant_id, note.customer_id));
`;
