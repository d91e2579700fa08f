import { serve } from '../support/loopback.ts';

/**
 * Stands between us and Medusa. `faultFor(request)` may name what goes wrong: a status, `hang` before Medusa hears of
 * it, `lose the reply` after, `empty` or `refuse`.
 */
export const useProxy = (target, faultFor) =>
  serve(async (request, body) => {
    const fault = faultFor(request);
    if (fault === 'hang') return undefined;
    if (fault === 'empty') return [200, {}];
    if (fault === 'refuse') return [400, { type: 'invalid_data', message: 'No' }];
    if (Number(fault)) return [Number(fault), 'A proxy says no'];
    const headers = { authorization: request.headers.authorization, 'content-type': 'application/json' };
    const response = await fetch(target + request.url, {
      method: request.method,
      headers,
      body: body.length > 0 ? body : undefined,
    });
    const answer = [response.status, Buffer.from(await response.arrayBuffer())];
    return fault === 'lose the reply' ? void request.socket.destroy() : answer;
  });

/** Faults that each wait for one call, by the first part of its address: `${proxy}/${name}` stands for Medusa. */
export async function useFaults(target) {
  const waiting = [];
  const url = await useProxy(target, (request) => {
    const [, name, path] = /^\/([^/]+)(.*)/.exec(request.url);
    request.url = path;
    const at = waiting.findIndex((one) => one.name === name && one.call.test(`${request.method} ${path}`));
    return at < 0 ? undefined : waiting.splice(at, 1)[0].fault;
  });
  return {
    urlFor: (name) => `${url}/${name}`,
    misbehave: (name, call, fault) => void waiting.push({ name, call, fault }),
  };
}
