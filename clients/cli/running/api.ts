import { startBackground } from '../../background/index.ts';
import { createServer } from '../../http/server.ts';
import { connect, type Connections, openSharedDatabase } from './connections.ts';
import { type Lifecycle, runUntilStopped } from './lifecycle.ts';
import { listen } from './listen.ts';

/** Serves HTTP and Slack, with the relay and the watchdog behind them. Returns the URL. */
export async function runApi(lifecycle: Lifecycle, { services }: Connections): Promise<string> {
  const background = startBackground(services);
  lifecycle.onStop(() => background.stop());
  return listen(lifecycle, await createServer(services, lifecycle.settings), 'PORT');
}

export const api = (): Promise<void> =>
  runUntilStopped(async (lifecycle) => {
    const connections = await connect(lifecycle, await openSharedDatabase(lifecycle), { outage: 'allow' });
    console.log(`The API is running at ${await runApi(lifecycle, connections)}`);
  });
