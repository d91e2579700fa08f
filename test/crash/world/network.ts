import { once } from 'node:events';
import { Agent, createServer, request as httpRequest } from 'node:http';
import { connect, createServer as createTcpServer } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { dice } from '../dice.ts';

const agent = new Agent({ keepAlive: true, timeout: 2000 });

async function forward(url, { method, url: path, headers }, body) {
  const outgoing = httpRequest(new URL(path, url), { method, headers, agent }).end(body);
  // A reset can come after the answer has begun, when nobody waits for this event any more.
  const [answer] = await once(
    outgoing.on('error', () => {}),
    'response',
  );
  return { status: answer.statusCode, headers: answer.headers, body: await buffer(answer) };
}

/** Each fault is met once before chance takes over, so that the smallest run has them all. */
function fateOf(run, roll, kind, faults) {
  const unmet = Object.keys(faults).find((fault) => fault !== 'passes' && !run.counts[`${kind}: ${fault}`]);
  const fate = unmet ?? roll.weighted(faults);
  if (fate !== 'passes') run.count(`${kind}: ${fate}`);
  return fate;
}

/**
 * A proxy on a bad network. `route` gives a request's destination `url`, the `party` of ours that makes or serves the
 * call, and for a call that changes something its `kind`. `faults` has the weight of each fate that such a call can meet.
 */
export async function lossyProxy(run, name, route, faults) {
  const roll = dice(run.options.seed, 'network', name);

  async function relay(request, response) {
    const body = await buffer(request);
    const { url, party, kind, early } = route(request);
    if (!url) return response.destroy();
    const fate = kind ? fateOf(run, roll, kind, faults) : 'passes';
    if (fate === 'request lost') return response.destroy();

    let answered = false;
    const announce = (as) => answered || run.calls.emit('in flight', { kind: as, party });
    if (early) void setTimeout(roll.between(0, 25)).then(() => announce(kind));
    const answer = await forward(url, request, body).finally(() => (answered = true));
    if (kind) run.calls.emit('in flight', { kind: early ? 'answer' : kind, party });
    if (answer.status === 500) run.count('answers with status 500');

    if (fate === 'reply lost') response.destroy();
    else if (fate === 'done, but answered 502') response.writeHead(502).end();
    else response.writeHead(answer.status, answer.headers).end(answer.body);
  }

  const server = createServer((request, response) => void relay(request, response).catch(() => response.destroy()));
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/**
 * The same for SMTP and IMAP. A call begins when the client says what `opens` it, and is carried out when the server
 * says what has `answered` it. Returns the proxy's port.
 */
export async function tappedLine(run, port, { party, kind, faults, opens, answered }) {
  const roll = dice(run.options.seed, 'network', party, kind);
  const server = createTcpServer({ noDelay: true }, (client) => {
    const upstream = connect({ port, host: '127.0.0.1', noDelay: true });
    const cut = () => [client, upstream].forEach((socket) => socket.destroy());
    let fate = null;
    client.on('error', cut).on('end', () => upstream.end());
    upstream.on('error', cut).on('end', () => client.end());
    client.on('data', (bytes) => {
      if (opens.test(bytes.toString('latin1'))) fate = fateOf(run, roll, kind, faults);
      if (fate === 'request lost') cut();
      else upstream.write(bytes);
    });
    upstream.on('data', (bytes) => {
      if (fate && answered.test(bytes.toString('latin1'))) {
        run.calls.emit('in flight', { kind, party });
        if (fate === 'reply lost') return cut();
        fate = null;
      }
      client.write(bytes);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

/** Returns the one address of the APIs. */
export function loadBalancer(run, site) {
  let turn = 0;
  function route({ method, url: path }) {
    const apis = site.members.filter(({ role, running }) => role === 'api' && running);
    const api = apis[turn++ % apis.length];
    const kind = path.startsWith('/webhooks') ? 'webhook' : path.startsWith('/slack') ? 'click' : 'request';
    return { url: api?.running.url, party: api?.name, ...(method === 'POST' && { kind, early: true }) };
  }
  return lossyProxy(run, 'api', route, { passes: 96, 'reply lost': 4 });
}

/** Sends until there is an answer below 500, as a till or a provider does. Null if the run is given up first. */
export async function untilAnswered(run, send) {
  for (let pause_ms = 100; !run.given_up; pause_ms = Math.min(pause_ms * 2, 2000)) {
    const answer = await send().catch((error) => {
      // That is how fetch reports the network. Anything else is a mistake in the test.
      if (!(error instanceof TypeError && error.cause)) throw error;
    });
    if (answer?.status < 500) return answer;
    await setTimeout(pause_ms);
  }
  return null;
}

/** Delivers a webhook late, so that others overtake it, and often more than once. Returns whether it was acknowledged. */
export function deliverBadly(run, label, send, after_ms = 0) {
  const roll = dice(run.options.seed, 'webhook', label);
  const copies = Array.from({ length: roll.chance(0.3) ? 2 : 1 }, async (_, copy) => {
    await setTimeout(after_ms + (roll.chance(0.3) ? 0 : roll.between(0, 1500)));
    run.count(copy === 0 ? 'webhooks' : 'webhooks repeated');
    const answer = await untilAnswered(run, send);
    if (answer?.status >= 300) throw new Error(`The webhook ${label} was refused with ${answer.status}`);
    return answer !== null;
  });
  return run.track(Promise.all(copies).then((taken) => taken.includes(true)));
}
