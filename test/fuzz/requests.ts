import fc from 'fast-check';
import { oddValue } from './values.ts';

// A request is `{ params, query, body }`. These make one from a good sample and a generated one, and put it on the wire.

const isBranch = (value) => typeof value === 'object' && value !== null && !Buffer.isBuffer(value);

export const pathsOf = (value, path = []) =>
  isBranch(value)
    ? Object.entries(value).flatMap(([key, inner]) => [[...path, key], ...pathsOf(inner, [...path, key])])
    : [];

/** A copy of `into`, with what `from` has at `path`, or above it where `into` has no such branch. */
function graft(into, from, [key, ...rest]) {
  if (key === undefined || !isBranch(into) || Array.isArray(into) !== Array.isArray(from)) return from;
  return Object.assign(Array.isArray(into) ? [...into] : { ...into }, { [key]: graft(into[key], from[key], rest) });
}

export const replace = (value, [key, ...rest], odd) =>
  key === undefined
    ? odd
    : Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: replace(value[key], rest, odd) });

const pick = (list, index) => list[index % list.length];

// oxfmt-ignore
const BROKEN = [
  ...['', '{', '{"a":', 'null', '[]', '"x"', '1e999', '\ufeff{}', '{"__proto__":{}}', '['.repeat(50_000) + ']'.repeat(50_000)].map((text) => ({ text })),
  { text: Buffer.from([0xff, 0xfe, 0x7b, 0]) },
  ...['text/plain', 'application/x-www-form-urlencoded', 'multipart/form-data', 'application/json; charset=utf-16', 'image/png', ';', ''].map((type) => ({ type })),
  ...['%', '%00', '%ED%A0%BD', '%C0%80', '/', '%2F'].map((path_end) => ({ path_end })),
  ...['&%', '&%00=%00', '&limit=1&limit=2', '&cursor[]=1', '&__proto__=1', '&wait=NaN'].map((query_end) => ({ query_end })),
  ...[['accept', ''], ['accept', 'application/x-ndjson'], ['range', 'bytes=9-1'], ['cookie', 'makegood_session=%00'], ['cookie', '=%'], ['authorization', 'Bearer mg_%00_ÿ'], ['authorization', ''], ['origin', 'null'], ['content-encoding', 'gzip']]
    .map((header) => ({ header })),
];

/** Each of these turns a good request, where there is one, into an odd one. */
export function changes(generated) {
  const picks = fc.array(fc.nat(), { minLength: 1, maxLength: 3 });
  const whole = generated.map((request) => (good) => ({ ...request, params: good?.params ?? request.params }));
  const elsewhere = generated.map((request) => (good) => ({ ...request, ...good, params: request.params }));
  const mixed = fc.tuple(generated, picks).map(([request, indexes]) => (good = request) => {
    const paths = pathsOf(request);
    return indexes.reduce((into, index) => graft(into, request, pick(paths, index)), good);
  });
  const spoilt = fc.tuple(generated, fc.nat(), oddValue).map(([request, index, odd]) => (good = request) => {
    return replace(good, pick(pathsOf(good), index), odd);
  });
  const broken = fc.tuple(generated, fc.constantFrom(...BROKEN)).map(([request, wire]) => (good = request) => {
    return { ...good, wire };
  });
  const anywhere = generated.map((request) => () => request);
  return fc.oneof(whole, whole, anywhere, elsewhere, mixed, mixed, mixed, mixed, spoilt, broken);
}

const asText = (value) => (typeof value === 'string' ? value : JSON.stringify(value ?? null));
const encode = (value) => new URLSearchParams({ _: asText(value) }).toString().slice(2);

/** The path and the options for `fetch`. */
export function toWire({ method, url }, { params, query, body, type = 'application/json', wire = {} }, headers) {
  const { path_end = '', query_end = '', header, ...content } = wire;
  const path = url.replaceAll(/:(\w+)|\*/g, (_, name = '*') => encode(params?.[name]));
  const pairs = Object.entries({ ...query }).map(([name, value]) => `${encode(name)}=${encode(value)}`);
  const text = content.text ?? (Buffer.isBuffer(body) ? body : JSON.stringify(body));
  const has_body = text !== undefined && method !== 'GET';
  return {
    path: `${path}${path_end}?${pairs.join('&')}${query_end}`,
    method,
    headers: {
      ...headers,
      ...(has_body && { 'content-type': content.type ?? type }),
      ...(header && Object.fromEntries([header])),
    },
    body: has_body ? text : undefined,
  };
}
