import { createHmac, randomBytes, randomInt } from 'node:crypto';
import { scripts, serve } from './loopback.ts';

const ACCOUNT_SID = `AC${'1a'.repeat(16)}`;
const AUTH_TOKEN = 'loopback-auth-token';
const SMS_FROM = '+15005550006';
const WHATSAPP_FROM = '+15005550007';
const ACCOUNT_PATH = `/2010-04-01/Accounts/${ACCOUNT_SID}`;

const newSid = (prefix) => prefix + randomBytes(16).toString('hex');
const refusal = (status, code, message) => [status, { status, code, message }];
const filled = (text, variables) => text.replaceAll(/\{\{(\w+)\}\}/g, (_, name) => variables[name]);

/** A mobile number that no other test uses. */
/** By default in a country where an SMS can be answered, which India (`+9198`) is not. */
export const newPhone = (prefix = '+316') => `${prefix}${randomInt(10_000_000, 99_999_999)}`;

function signature(url, form, token = AUTH_TOKEN) {
  const signed = Object.keys(form)
    .toSorted()
    .reduce((text, name) => text + name + form[name], url);
  return createHmac('sha1', token).update(signed).digest('base64');
}

/**
 * Twilio, as far as Makegood uses it, refusing what Twilio documents that it refuses. Call it at the top level of a test
 * file and pass its `env` to `useStack`. It sends no receipt until a test asks for one.
 */
export async function useTwilio() {
  const script = scripts();
  const contents = new Map();
  const media = new Map();
  const wrote_on_whatsapp = new Set();
  const stopped = new Set();

  /** What the handset shows, or why Twilio refuses the request. */
  function compose(form) {
    const { To = '', From = '', Body, ContentSid, ContentVariables = '{}', ValidityPeriod = '1' } = form;
    const whatsapp = To.startsWith('whatsapp:');
    if (!/^((whatsapp:)?\+\d{6,15}|whatsapp:[A-Z]{2}\.\w+)$/.test(To))
      return { refused: refusal(400, 21211, 'Not a phone number') };
    if (!From && !form.MessagingServiceSid) return { refused: refusal(400, 21603, 'No sender') };
    if (From && From.startsWith('whatsapp:') !== whatsapp) return { refused: refusal(400, 21910, 'Two channels') };
    if (stopped.has(To)) return { refused: refusal(400, 21610, 'The recipient has opted out') };
    if (!/^[1-9]\d*$/.test(ValidityPeriod) || Number(ValidityPeriod) > 36_000) {
      return { refused: refusal(400, 21626, 'Validity out of range') };
    }
    if (!Body === !ContentSid) return { refused: refusal(400, 21602, 'Either a body or a template') };
    if (Body?.length > 1600) return { refused: refusal(400, 21617, 'The body is too long') };
    const in_window = !whatsapp || wrote_on_whatsapp.has(To);
    if (Body) return { text: Body, buttons: [], outside_window: !in_window };

    const content = contents.get(ContentSid);
    if (!content) return { refused: refusal(400, 21655, 'No such template') };
    const variables = JSON.parse(ContentVariables);
    const { body, actions, items } = Object.values(content.types)[0];
    const wanted = [...JSON.stringify(content.types).matchAll(/\{\{(\w+)\}\}/g)].map(([, name]) => variables[name]);
    if (!wanted.every((value) => typeof value === 'string' && value !== '' && !/[\n\t]| {5}/.test(value))) {
      return { refused: refusal(400, 21656, 'A variable is missing or malformed') };
    }
    const text = filled(body, variables);
    const buttons = (actions ?? items ?? []).map(({ title, item, id, description }) => ({
      title: filled(title ?? item, variables),
      id: filled(id, variables),
      ...(description && { description: filled(description, variables) }),
    }));
    const too_many = actions?.length > (content.approval === 'approved' ? 10 : 3) || items?.length > 10;
    const too_long = buttons.some(({ description }) => description?.length > 72);
    if (text.length > 1024 || too_many || too_long || buttons.some(({ title }) => title.length > (items ? 24 : 20))) {
      return { refused: refusal(400, 21658, 'The template is over a limit') };
    }
    return { text, buttons, list: Boolean(items), outside_window: !in_window && content.approval !== 'approved' };
  }

  async function createMessage(form) {
    const { refused, ...shown } = compose(form);
    const phone = form.To?.replace('whatsapp:', '');
    const channel = form.To === phone ? 'sms' : 'whatsapp';
    const reply = refused ? undefined : script.next(phone);
    twilio.requests.push({ phone, channel, form, refused: refused?.[1].code });
    if (refused) return refused;
    if (reply?.status) return refusal(reply.status, reply.code ?? 20_000 + reply.status, 'As scripted');

    const message = { sid: newSid('SM'), phone, channel, form, ...shown };
    twilio.messages.push(message);
    if (reply === 'hang') return undefined;
    if (typeof reply === 'function') await reply(message);
    return [201, { sid: message.sid, status: 'queued', error_code: null, to: form.To, from: form.From }];
  }

  function createContent(content) {
    twilio.content_requests.push(content);
    const { body = '' } = Object.values(content.types ?? {})[0] ?? {};
    if (!content.language || !body || /^\{\{|\}\}$|\}\}\s*\{\{/.test(body)) return refusal(400, 20001, 'Bad template');
    if (content.types['twilio/list-picker']?.items.some(({ description }) => !description))
      return refusal(400, 20001, 'A list item needs a description');
    const sid = newSid('HX');
    contents.set(sid, content);
    return [201, { sid, ...content }];
  }

  const url = await serve((request, body) => {
    const { pathname: path, searchParams } = new URL(request.url, url);
    const route = `${request.method} ${path.replace(ACCOUNT_PATH, '/account')}`;
    const file = media.get(path.split('/').at(-1));
    if (file && path.startsWith('/store/')) {
      twilio.store_authorizations.push(request.headers.authorization);
      return [200, file.bytes, { 'content-type': file.type }];
    }
    if (request.headers.authorization !== `Basic ${btoa(`${ACCOUNT_SID}:${AUTH_TOKEN}`)}`) {
      return refusal(401, 20003, 'Authenticate');
    }
    if (file && file.failures-- > 0) return refusal(503, 20503, 'Unavailable');
    if (file) return [307, {}, { location: file.redirect ?? `${url}/store/${path.split('/').at(-1)}` }];
    if (route === 'POST /account/Messages.json')
      return createMessage(Object.fromEntries(new URLSearchParams(`${body}`)));
    if (route === 'POST /v1/Content') return script.next('content') ?? createContent(JSON.parse(body));
    if (route === 'GET /account.json') return [200, { sid: ACCOUNT_SID, ...twilio.account }];
    if (route === 'GET /account/IncomingPhoneNumbers.json') {
      const owned = twilio.numbers.filter(({ phone_number }) => phone_number === searchParams.get('PhoneNumber'));
      return [200, { incoming_phone_numbers: owned, next_page_uri: null }];
    }
    const content = contents.get(/^GET \/v1\/Content\/(\w+)\/ApprovalRequests$/.exec(route)?.[1]);
    return content ? [200, { whatsapp: { status: content.approval } }] : refusal(404, 20404, 'Not found');
  });

  async function post(address, fields, { token, signed_for = address } = {}) {
    const form = { AccountSid: ACCOUNT_SID, ...fields };
    const headers = { 'x-twilio-signature': signature(signed_for, form, token) };
    const response = await fetch(address, { method: 'POST', headers, body: new URLSearchParams(form) });
    return { status: response.status, text: await response.text() };
  }

  const twilio = {
    url,
    env: {
      TWILIO_ACCOUNT_SID: ACCOUNT_SID,
      TWILIO_AUTH_TOKEN: AUTH_TOKEN,
      TWILIO_API_URL: url,
      TWILIO_SMS_FROM: SMS_FROM,
      TWILIO_WHATSAPP_FROM: WHATSAPP_FROM,
    },
    account: { status: 'active', type: 'Full' },
    numbers: [{ phone_number: SMS_FROM, sms_url: '' }],
    /** Every request to send, and the messages that were accepted. */
    requests: [],
    messages: [],
    content_requests: [],
    store_authorizations: [],
    contents,
    to: (phone) => twilio.messages.filter((message) => message.phone === phone),
    requestsTo: (phone) => twilio.requests.filter((request) => request.phone === phone),
    /** The next replies for this number: `{ status, code }`, `'hang'`, or a function that runs before it is accepted. */
    script: script.add,
    post,
    /** An opt-out that Makegood has not seen. */
    block: (phone) => stopped.add(phone),
    addTemplate(body, approval = 'approved') {
      const sid = newSid('HX');
      contents.set(sid, { approval, types: { 'twilio/text': { body } } });
      return sid;
    },
    /** Returns the address to name in an incoming message. */
    addMedia(bytes, { type = 'image/jpeg', failures = 0, redirect } = {}) {
      const sid = newSid('ME');
      media.set(sid, { bytes, type, failures, redirect });
      return `${url}${ACCOUNT_PATH}/Messages/${newSid('MM')}/Media/${sid}`;
    },
    receipt: ({ sid, form }, status, code) =>
      post(form.StatusCallback.replace(/#.*/, ''), {
        MessageSid: sid,
        MessageStatus: status,
        To: form.To,
        ...(code && { ErrorCode: String(code) }),
      }),
    /** A customer writes to the tenant. `fields` are further webhook parameters. */
    write(stack, shop, phone, text, { channel = 'sms', media_urls = [], ...fields } = {}) {
      const prefix = channel === 'whatsapp' ? 'whatsapp:' : '';
      if (prefix) wrote_on_whatsapp.add(prefix + phone);
      if (!prefix && /^(stop|cancel|end|quit|unsubscribe)$/i.test(text)) stopped.add(phone);
      if (!prefix && /^(start|unstop|yes)$/i.test(text)) stopped.delete(phone);
      const path = `/webhooks/twilio/${shop.id}`;
      const form = {
        MessageSid: newSid('SM'),
        SmsStatus: 'received',
        From: prefix + phone,
        To: prefix + (prefix ? WHATSAPP_FROM : SMS_FROM),
        Body: text,
        NumMedia: String(media_urls.length),
        ...Object.fromEntries(media_urls.map((address, index) => [`MediaUrl${index}`, address])),
        ...fields,
      };
      return post(stack.url + path, form, { signed_for: (stack.public_url ?? stack.url) + path });
    },
    /** The customer taps the `number`th button, or list item, of a message. */
    tap(stack, shop, { phone, sid, buttons, list }, number) {
      const { title, id } = buttons[number - 1];
      const fields = list ? { ListId: id, ListTitle: title } : { ButtonPayload: id, ButtonText: title };
      const quoting = { channel: 'whatsapp', OriginalRepliedMessageSid: sid };
      return twilio.write(stack, shop, phone, list ? id : title, { ...quoting, ...fields });
    },
  };
  return twilio;
}
