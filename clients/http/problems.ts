import { maxHeaderSize, STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import type { ConnectionError, FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { isOutdatedStatement } from '../../activities/db/connection.ts';
import { isBusy } from '../../activities/db/lanes.ts';
import { type FieldProblem, Refusal, type RefusalKind } from '../../policy/refusal.ts';

const STATUS: Record<RefusalKind, number> = {
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  invalid: 422,
  too_many: 429,
  unavailable: 503,
};

const UNREADABLE: Record<string, [status: number, detail: string]> = {
  HPE_HEADER_OVERFLOW: [431, `The URL and headers are larger than ${maxHeaderSize} bytes`],
  ERR_HTTP_REQUEST_TIMEOUT: [408, 'The request took too long to arrive'],
};

const problemJson = (status: number, detail: string, errors: FieldProblem[] = []) =>
  JSON.stringify({ type: 'about:blank', title: STATUS_CODES[status], status, detail, errors });

export function sendProblem(
  reply: FastifyReply,
  status: number,
  detail: string,
  errors: FieldProblem[] = [],
): FastifyReply {
  if (status === 503) void reply.header('retry-after', '2');
  if (status === 401) void reply.header('www-authenticate', 'Bearer');
  return reply
    .code(status)
    .type('application/problem+json')
    .send(problemJson(status, detail, errors));
}

/** Fastify's own answer omits `Connection: close`, so a client would send its next request down the dropped socket. */
export function refuseUnreadable(error: ConnectionError, socket: Socket): void {
  const [status, detail] = UNREADABLE[error.code] ?? [400, 'The request is not valid HTTP'];
  const body = problemJson(status, detail);
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'Connection: close',
    'Content-Type: application/problem+json',
    `Content-Length: ${Buffer.byteLength(body)}`,
  ];
  if (socket.writable) socket.write([...head, '', body].join('\r\n'));
  socket.destroy();
}

export function handleError(error: FastifyError | Refusal, request: FastifyRequest, reply: FastifyReply): FastifyReply {
  if (error instanceof Refusal) return sendProblem(reply, STATUS[error.kind], error.message, error.problems);

  const status = error.statusCode ?? 500;
  if (status === 413) return sendProblem(reply, 413, `The body is larger than ${request.routeOptions.bodyLimit} bytes`);
  if (status === 429) return sendProblem(reply, 429, error.message);
  if (status < 500) return sendProblem(reply, 422, error.message, [{ field: 'request', cause: error.message }]);

  if (isBusy(error)) {
    request.log.warn({ err: error, route: request.routeOptions.url }, 'A request had to give way');
    return sendProblem(reply, 503, 'This is busy with other work. It is safe to send the request again in a moment.');
  }
  request.log.error({ err: error, route: request.routeOptions.url }, 'A request failed');
  const advice = `It is safe to send the request again. The log knows it as ${request.id}.`;
  return isDatabaseAway(error)
    ? sendProblem(reply, 503, `The database is not available. ${advice}`)
    : sendProblem(reply, 500, `Something went wrong on our side. ${advice}`);
}

const isDatabaseAway = (error: FastifyError) =>
  /^(ECONN|57P|08)/.test(error.code) || error.name === 'KnexTimeoutError' || isOutdatedStatement(error);
