import { once } from 'node:events';
import { createServer } from 'node:http2';
import { expect, onTestFinished, test } from 'vitest';
import { openTemporal } from '../../clients/temporal/client.ts';

test('a connection that closes between two attempts at a call fails that call, and not the process', async () => {
  const unavailable = { 'content-type': 'application/grpc', 'grpc-status': '14' };
  const server = createServer().on('stream', (stream) => stream.resume().respond(unavailable, { endStream: true }));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());

  const temporal = openTemporal(`127.0.0.1:${server.address().port}`, 'default');
  const call = temporal.workflowService.getSystemInfo({}).catch((error) => error);
  const [stream] = await once(server, 'stream');
  const { session } = stream;
  await once(stream, 'close');
  // The answer to a ping comes after the client has read the refusal.
  await new Promise((resolve) => session.ping(resolve));
  await temporal.connection.close();
  expect(await call).toBeInstanceOf(Error);
});
